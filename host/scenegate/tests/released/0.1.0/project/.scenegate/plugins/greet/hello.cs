public class Script { public static object Main(string[] args) => string.Join(" ", args); }
