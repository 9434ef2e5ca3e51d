//! Script and executable plugins.
