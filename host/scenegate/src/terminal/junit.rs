//! What every JUnit report shares.

/// Around the lines of its suites.
pub fn document(suites: impl IntoIterator<Item = String>) -> String {
    let suites: String = suites.into_iter().map(|line| line + "\n").collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"scenegate\">\n{suites}</testsuites>")
}

/// As one line. XML cannot hold most control characters, even as references.
pub fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let text = text.replace(['\n', '\r'], " ");
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
