//! Approval, and the console.
