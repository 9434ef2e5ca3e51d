using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Scenegate.Editor")]
[assembly: InternalsVisibleTo("Scenegate.Editor.Tests")]
