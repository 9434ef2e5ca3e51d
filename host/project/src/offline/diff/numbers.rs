//! Tells a number that is spelled anew from one that has changed.

/// The same for each way in which Unity has written one float: `.100000001` and `0.1`, `-0` and `0`, `1e-05` and
/// `0.00001`. `None` for what may be text or packed bytes, such as `1.10`, `007` and `1e000000`.
pub(super) fn canonical(text: &str) -> Option<u64> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "+"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_padded = (whole.len() > 1 && whole.starts_with('0')) || (fraction.len() > 1 && fraction.ends_with('0'));
    if is_padded || digits.len() > MAX_DIGITS || !exponent.starts_with(['+', '-']) {
        return None;
    }
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    // Older versions print a float with nine digits, and newer ones with as few as give it back.
    let single = number as f32;
    let has_nine_digits = !fraction.is_empty() && format!("{single:.8e}").parse() == Ok(number);
    let number = if has_nine_digits { single.to_string().parse().ok()? } else { number };
    Some((number + 0.0).to_bits())
}

/// A longer number could lose its last digits.
const MAX_DIGITS: usize = 15;

pub(super) fn are_equal(one: &str, other: &str) -> bool {
    one == other || canonical(one).is_some_and(|one| Some(one) == canonical(other))
}

#[cfg(test)]
mod tests {
    use super::are_equal;

    #[test]
    fn a_spelling_is_no_change() {
        for (one, other) in [(".100000001", "0.1"), ("-0", "0"), ("1e-05", "0.00001"), ("1.0", "1"), ("-.5", "-0.5")] {
            assert!(are_equal(one, other), "{one} {other}");
        }
    }

    #[test]
    fn no_change_is_rounded_away() {
        let pairs = [
            ("76561198012345679", "76561198012345680"),
            ("16777217", "16777216"),
            ("1234567.81", "1234567.82"),
            ("1.10", "1.1"),
            ("007", "7"),
            ("10e00000", "1e000001"),
        ];
        for (one, other) in pairs {
            assert!(!are_equal(one, other), "{one} {other}");
        }
    }
}
