//! Every repair of `doctor --fix` makes its hook fire.
