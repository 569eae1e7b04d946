//! The formatters hookman knows, and how a project shows that it uses one.

use crate::runtime::manifest::Sign::{self, File, Key, NodePackage, Off, PreCommit, PythonPackage};

#[derive(Debug)]
pub struct Formatter {
    pub program: &'static str,
    /// Separated by spaces.
    pub extensions: &'static str,
    /// What comes before the file.
    pub arguments: &'static [&'static str],
    /// Signs that this is the project's formatter.
    pub chosen_by: &'static [Sign],
    /// Signs that count only where no formatter is chosen: ruff may be there just to lint.
    pub hinted_by: &'static [Sign],
    /// Signs that the tool is there, but not to format.
    pub ruled_out_by: &'static [Sign],
    /// A file that the tool reads only from the folder it runs in.
    pub ignore_file: Option<&'static str>,
}

const BASE: Formatter = Formatter {
    program: "",
    extensions: "",
    arguments: &[],
    chosen_by: &[],
    hinted_by: &[],
    ruled_out_by: &[],
    ignore_file: None,
};

pub const BLACK: &str = "black";
pub const RUFF: &str = "ruff";
pub const RUSTFMT: &str = "rustfmt";

/// Of two that one folder shows equally, the earlier wins.
#[rustfmt::skip]
pub const FORMATTERS: &[Formatter] = &[
    Formatter {
        program: "biome",
        extensions: "js jsx mjs cjs ts tsx mts cts json jsonc css graphql gql",
        arguments: &["format", "--write", "--no-errors-on-unmatched", "--colors=off"],
        chosen_by: &[File(&["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"])],
        ruled_out_by: &[
            Off("biome.json", "/formatter/enabled"), Off("biome.jsonc", "/formatter/enabled"),
        ],
        ..BASE
    },
    Formatter {
        program: "prettier",
        extensions: "js jsx mjs cjs ts tsx mts cts json jsonc json5 css scss less html vue svelte \
            astro md mdx markdown yaml yml graphql gql hbs",
        arguments: &["--write", "--ignore-unknown"],
        chosen_by: &[
            File(&[
                ".prettierrc", ".prettierrc.json", ".prettierrc.json5", ".prettierrc.yaml",
                ".prettierrc.yml", ".prettierrc.toml", ".prettierrc.js", ".prettierrc.mjs",
                ".prettierrc.cjs", ".prettierrc.ts", ".prettierrc.mts", ".prettierrc.cts",
                "prettier.config.js", "prettier.config.mjs", "prettier.config.cjs",
                "prettier.config.ts", "prettier.config.mts", "prettier.config.cts",
            ]),
            Key("package.json", "/prettier"),
        ],
        hinted_by: &[NodePackage("prettier"), PreCommit("prettier")],
        ignore_file: Some(".prettierignore"),
        ..BASE
    },
    Formatter {
        program: BLACK,
        extensions: "py pyi",
        arguments: &["--quiet"],
        chosen_by: &[Key("pyproject.toml", "/tool/black"), PreCommit("black")],
        hinted_by: &[PythonPackage("black")],
        ..BASE
    },
    Formatter {
        program: RUFF,
        extensions: "py pyi",
        arguments: &["format", "--force-exclude", "--no-cache"],
        chosen_by: &[
            Key("pyproject.toml", "/tool/ruff/format"), Key("ruff.toml", "/format"),
            Key(".ruff.toml", "/format"), PreCommit("ruff-format"),
        ],
        hinted_by: &[
            Key("pyproject.toml", "/tool/ruff"), File(&["ruff.toml", ".ruff.toml"]),
            PythonPackage("ruff"),
        ],
        ruled_out_by: &[
            File(&[".style.yapf"]), Key("pyproject.toml", "/tool/yapf"),
            Key("pyproject.toml", "/tool/autopep8"),
        ],
        ..BASE
    },
    Formatter {
        program: RUSTFMT,
        extensions: "rs",
        chosen_by: &[File(&["Cargo.toml", "rustfmt.toml", ".rustfmt.toml"])],
        ..BASE
    },
    Formatter {
        program: "gofmt",
        extensions: "go",
        arguments: &["-w"],
        chosen_by: &[File(&["go.mod", "go.work"])],
        ..BASE
    },
    Formatter {
        program: "clang-format",
        extensions: "c h cc cpp cxx hh hpp hxx m mm cu cuh",
        arguments: &["-i", "--style=file", "--fallback-style=none"],
        chosen_by: &[File(&[".clang-format", "_clang-format"])],
        ..BASE
    },
    Formatter {
        program: "pint",
        extensions: "php",
        chosen_by: &[File(&["pint.json"]), Key("composer.json", "/require-dev/laravel~1pint")],
        ..BASE
    },
];
