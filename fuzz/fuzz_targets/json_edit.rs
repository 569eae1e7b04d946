//! In any JSON, each edit does what it says, and removing an insertion gives the text back.
//!
//! `cargo fuzz run json_edit --sanitizer none -- -dict=fuzz/settings.dict -max_total_time=600`

#![no_main]

use hookman::edit::json::Editor;
use hookman::edit::{Splice, lines, splice};
use hookman::json::{self, Node};
use libfuzzer_sys::fuzz_target;
use serde_json::json;

fuzz_target!(|input: (u8, u8, &str)| {
    let (depth, choice, text) = input;
    check_lines(text);
    if let Ok(Some(root)) = json::parse(text) {
        check_edits(text, &root, depth % 4, choice.into());
    }
});

fn children(node: &Node) -> Vec<&Node> {
    node.items().iter().chain(node.members().iter().map(|member| &member.value)).collect()
}

/// The container `depth` levels down along the first children.
fn descend(root: &Node, depth: u8) -> Option<&Node> {
    let node = (0..depth).try_fold(root, |node, _| children(node).first().copied())?;
    (node.is_array() || node.is_object()).then_some(node)
}

fn check_edits(text: &str, root: &Node, depth: u8, choice: usize) {
    let Some(container) = descend(root, depth) else { return };
    let (count, is_strict) = (children(container).len(), json::strict_fault(text).is_none());
    let edited = |change: Splice| {
        let text = splice(text, [change]);
        assert!(!is_strict || json::strict_fault(&text).is_none());
        (json::parse(&text).unwrap().unwrap(), text)
    };
    let editor = Editor::new(text, root);
    let (index, value) = (choice % (count + 1), json!({"a\n": [1, "é"], "b": {}}));

    let (grown, grown_text) = edited(match container.is_array() {
        true => editor.insert_item(container, index, &value),
        false => editor.insert_member(container, index, "new", &value),
    });
    let grown_container = descend(&grown, depth).unwrap();
    assert_eq!(children(grown_container).len(), count + 1);
    assert_eq!(children(grown_container)[index].to_value(), value);
    let removal = Editor::new(&grown_text, &grown).remove(grown_container, index);
    // A removal supplies the comma where a value ran straight into the next.
    let lacks_comma = children(container)
        .iter()
        .rev()
        .skip(1)
        .any(|child| !text[child.span.end..].starts_with([',', ' ']));
    assert!(count == 0 || lacks_comma || splice(&grown_text, [removal]) == text);

    if index < count {
        let (shrunk, _) = edited(editor.remove(container, index));
        assert_eq!(children(descend(&shrunk, depth).unwrap()).len(), count - 1);
        let (replaced, _) = edited(editor.replace(children(container)[index], &value));
        assert_eq!(children(descend(&replaced, depth).unwrap())[index].to_value(), value);
    }
}

fn check_lines(text: &str) {
    let ours = ["/one of ours".to_owned(), "/another of ours".to_owned()];
    let added = lines::add(text, &ours);
    assert_eq!(lines::add(&added, &ours), added);
    if !text.contains("(hookman)") && !text.contains("of ours") && !text.ends_with('\r') {
        assert_eq!(lines::remove(&added, &ours, &ours), text);
    }
}
