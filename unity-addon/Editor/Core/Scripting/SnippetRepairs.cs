using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>
    /// Accepts the near-C# of the OpenClaw examples: 'text' for a string, and 0.5 for a float. Only a place where the
    /// compiler reported an error is touched, so valid C# never changes.
    /// </summary>
    static class SnippetRepairs
    {
        static readonly string[] CharacterErrors = { "CS1011", "CS1012" };
        static readonly string[] ConversionErrors = { "CS0029", "CS0266", "CS0664", "CS1503" };

        static readonly Regex SingleQuoted = new Regex(@"\G'((?:\\.|[^'\\\n])*)'");
        static readonly Regex Fraction = new Regex(@"\G-?[0-9]*\.[0-9]+(?![\w.])");
        static readonly Regex BareReturn = new Regex(@"\Greturn(?=\s*;)");

        /// <summary>The code with what can be repaired repaired. Its lines must end in \n.</summary>
        public static string Apply(string code, IEnumerable<Diagnostic> errors)
        {
            var lines = code.Split('\n');
            foreach (var error in errors.OrderByDescending(error => error.Column))
            {
                var index = error.Line - 1;
                if (index >= 0 && index < lines.Length && error.Column <= lines[index].Length)
                {
                    lines[index] = Repair(lines[index], error);
                }
            }

            return string.Join("\n", lines);
        }

        static string Repair(string line, Diagnostic error)
        {
            string Replace(Regex pattern, Func<Match, string> replacement)
            {
                return pattern.Replace(line, match => replacement(match), 1, error.Column - 1);
            }

            var isConversion = ConversionErrors.Contains(error.Code);
            if (CharacterErrors.Contains(error.Code) || (isConversion && error.Message.Contains("'char'")))
            {
                return Replace(SingleQuoted, match => DoubleQuoted(match.Groups[1].Value));
            }

            if (isConversion && error.Message.Contains("'float'"))
            {
                return Replace(Fraction, match => match.Value + "f");
            }

            // Statements are wrapped in a method that returns a value.
            return error.Code == "CS0126" ? Replace(BareReturn, _ => "return null") : line;
        }

        static string DoubleQuoted(string content)
        {
            return "\"" + Regex.Replace(content, @"\\.|""", match => match.Value == "\"" ? "\\\"" : match.Value) + "\"";
        }
    }
}
