using System.Globalization;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>An error of the C# compiler.</summary>
    sealed class Diagnostic
    {
        static readonly Regex Format = new Regex(
            @"^(?:(?<file>.+?)\((?<line>[0-9]{1,9}),(?<column>[0-9]{1,9})\): )?error (?<code>[A-Za-z]+[0-9]+): (?<message>.*)",
            RegexOptions.Singleline);

        public string File { get; private set; }

        public int Line { get; private set; }

        public int Column { get; private set; }

        public string Code { get; private set; }

        public string Message { get; private set; }

        /// <summary>Reads "file(line,column): error CS0000: message". Any other text is all message, with no code.</summary>
        public static Diagnostic Parse(string text)
        {
            var match = Format.Match(text);
            if (!match.Success)
            {
                return new Diagnostic { Message = text };
            }

            int Number(string group) => int.Parse("0" + match.Groups[group].Value, CultureInfo.InvariantCulture);
            return new Diagnostic
            {
                File = match.Groups["file"].Value.Replace('\\', '/'),
                Line = Number("line"),
                Column = Number("column"),
                Code = match.Groups["code"].Value,
                Message = match.Groups["message"].Value.TrimEnd(),
            };
        }

        public object Describe() => new { file = File, line = Line, column = Column, code = Code, message = Message };

        public override string ToString() => Code == null ? Message : $"{File}({Line},{Column}): {Code}: {Message}";
    }
}
