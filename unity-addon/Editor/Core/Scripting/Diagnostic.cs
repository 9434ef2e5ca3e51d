using System.Globalization;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>An error or warning of the C# compiler, or an error in an assembly definition.</summary>
    sealed class Diagnostic
    {
        static readonly Regex Format = new Regex(
            @"^(?:(?<file>.+?)\((?<line>[0-9]{1,9}),(?<column>[0-9]{1,9})\): )?"
            + @"(?<kind>error|warning) (?<code>[A-Za-z]+[0-9]+): (?<message>.*)",
            RegexOptions.Singleline);

        // Unity ends such an error with the file's path in brackets.
        static readonly Regex Definition = new Regex(@"\((?<file>(Assets|Packages|Library)/.+?\.asm(def|ref))\)", RegexOptions.IgnoreCase);

        public string File { get; private set; }

        public int Line { get; private set; }

        public int Column { get; private set; }

        public string Code { get; private set; }

        public string Message { get; private set; }

        public bool IsWarning { get; private set; }

        public bool IsAboutDefinition => Code == null && File != null;

        /// <summary>Reads "file(line,column): error CS0000: message". Any other text is all message, with no code.</summary>
        public static Diagnostic Parse(string text)
        {
            var match = Format.Match(text);
            if (!match.Success)
            {
                var definition = Definition.Match(text);
                return new Diagnostic { Message = text, File = definition.Success ? definition.Groups["file"].Value : null };
            }

            int Number(string group) => int.Parse("0" + match.Groups[group].Value, CultureInfo.InvariantCulture);
            return new Diagnostic
            {
                File = match.Groups["file"].Value.Replace('\\', '/'),
                Line = Number("line"),
                Column = Number("column"),
                Code = match.Groups["code"].Value,
                Message = match.Groups["message"].Value.TrimEnd(),
                IsWarning = match.Groups["kind"].Value == "warning",
            };
        }

        public object Describe() => new { file = File, line = Line, column = Column, code = Code, message = Message };

        public override string ToString() => Code == null ? Message : $"{File}({Line},{Column}): {Code}: {Message}";
    }
}
