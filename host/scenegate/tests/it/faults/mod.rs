//! What holds under drops, kills and floods.
