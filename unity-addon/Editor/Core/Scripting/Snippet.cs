using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>Makes a compilation unit of a caller's code, keeping its lines and columns for the compiler's messages.</summary>
    sealed class Snippet
    {
        public const string ClassName = "Script";
        public const string FileName = "snippet";

        static readonly string[] Namespaces =
        {
            "System", "System.Collections.Generic", "System.Linq", "System.Threading.Tasks",
            "UnityEngine", "UnityEngine.SceneManagement", "UnityEditor",
        };

        // System has these names too.
        static readonly string[] UnityAliases = { "Object", "Random" };

        static readonly Regex Comment = new Regex(@"^(//|/\*)");
        static readonly Regex CommentOrLiteral = new Regex(
            @"//[^\n]*|/\*[\s\S]*?\*/|@\$?""(?:""""|[^""])*""|""(?:\\.|[^""\\\n])*""|'(?:\\.|[^'\\\n])*'");

        static readonly Regex LeadingUsings = new Regex(@"^(?:\s*using\s+(?:static\s+|\w+\s*=\s*)?[\w.]+(?:<[^;=()]*>)?\s*;)*");
        static readonly Regex BlockStatement = new Regex(
            @"\G\s*(?:\{|(?:if|else|for|foreach|while|do|switch|try|catch|finally|using|lock)\b)");

        static readonly Regex OtherStatement = new Regex(@"\G\s*(?:$|(?:return|throw|var)\b)");

        readonly string code;

        // The code with comments blanked and literals filled in, so that their content is not taken for syntax.
        readonly string outline;
        readonly int bodyStart;

        public Snippet(string code)
        {
            this.code = code;
            outline = CommentOrLiteral.Replace(code, match => new string(Comment.IsMatch(match.Value) ? ' ' : '_', match.Length));
            bodyStart = LeadingUsings.Match(outline).Length;
        }

        bool IsAsync => Regex.IsMatch(outline, @"\bawait\b");

        /// <summary>The ways to read the code, the likeliest first. Only a parser could be sure, so each is tried.</summary>
        public List<string> Readings()
        {
            if (Regex.IsMatch(outline, $@"\bclass\s+{ClassName}\b"))
            {
                return new List<string> { Usings() + Part(0, code.Length) };
            }

            var tail = LastPieceStart();
            var statements = Wrap(Part(bodyStart, code.Length) + ";\nreturn null;");
            if (BlockStatement.IsMatch(outline, tail) || OtherStatement.IsMatch(outline, tail))
            {
                return new List<string> { statements };
            }

            // The overloads of ValueOf let the compiler say whether the last expression has a value.
            var call = IsAsync ? "return await ValueOfAsync(async () =>" : "return ValueOf(() =>";
            return new List<string> { Wrap(Part(bodyStart, tail) + call + Part(tail, code.Length) + ");"), statements };
        }

        /// <summary>Where the text after the last complete top-level statement starts.</summary>
        int LastPieceStart()
        {
            var start = bodyStart;
            var depth = 0;
            for (var index = bodyStart; index < outline.Length; index++)
            {
                var character = outline[index];
                depth += "([{".IndexOf(character) >= 0 ? 1 : ")]}".IndexOf(character) >= 0 ? -1 : 0;
                if (depth == 0 && (character == ';' || (character == '}' && BlockStatement.IsMatch(outline, start))))
                {
                    start = index + 1;
                }
            }

            return start;
        }

        string Usings()
        {
            var aliases = UnityAliases
                .Where(name => !Regex.IsMatch(outline, $@"\busing\s+{name}\s*="))
                .Select(name => $"{name} = UnityEngine.{name}");
            return string.Concat(Namespaces.Concat(aliases).Select(target => $"using {target};\n"));
        }

        string Wrap(string body)
        {
            return Usings() + Part(0, bodyStart) + $@"
static class {ClassName}
{{
    static {(IsAsync ? "async Task<object>" : "object")} Main()
    {{{body}
    }}

    static object ValueOf(Func<object> expression) => expression();
    static object ValueOf(Action expression) {{ expression(); return null; }}
    static Task<object> ValueOfAsync(Func<Task<object>> expression) => expression();
    static async Task<object> ValueOfAsync(Func<Task> expression) {{ await expression(); return null; }}
}}";
        }

        string Part(int start, int end)
        {
            var before = code.Substring(0, start);
            var line = before.Count(character => character == '\n') + 1;
            var indent = new string(' ', start - before.LastIndexOf('\n') - 1);
            return $"\n#line {line} \"{FileName}\"\n{indent}{code.Substring(start, end - start)}\n";
        }
    }
}
