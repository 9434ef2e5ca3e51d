//! Unity's own command line, played by a stand-in.
