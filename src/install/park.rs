//! Moving a handler to the file of disabled hooks and back.
//!
//! It is kept there in a copy of its group, as written, with a note of where it stood.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::hooks_file::{HooksFile, LAST, Place};
use super::script::short_digest;
use crate::edit::json::Fragment;
use crate::json::Node;

pub const NOTE_KEY: &str = "hookman";

#[derive(Serialize, Deserialize)]
struct Note {
    /// The place of `hooks` among the settings.
    hooks: usize,
    #[serde(flatten)]
    place: Place,
    /// A digest of each handler in its group, disabled ones too; empty if it was alone.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    order: Vec<String>,
}

pub fn park(
    settings: &mut HooksFile,
    disabled: &mut HooksFile,
    place: Place,
    entry: &Entry,
) -> Result<()> {
    let group = settings.group(place);
    let siblings = group.get("hooks").map_or(0, |handlers| handlers.items().len());
    let note = Note {
        hooks: settings.hooks_index(),
        place,
        order: order(settings, disabled, place, entry),
    };
    disabled.insert_group(
        &entry.event,
        [LAST; 3],
        Fragment::Verbatim(&settings.text[group.span.clone()]),
    )?;
    settings.remove(place);

    let copy = last_group(disabled, &entry.event);
    for sibling in (0..siblings).rev().filter(|&index| Some(index) != place.handler) {
        disabled.remove(Place { handler: Some(sibling), ..copy });
    }
    if disabled.group(copy).is_object() {
        let note = serde_json::to_value(note)?;
        disabled.edit(|editor, file| editor.insert_member(file.group(copy), LAST, NOTE_KEY, &note));
    }
    Ok(())
}

/// A handler on its way back to the settings.
pub struct Returning {
    entry: Entry,
    note: Option<Note>,
    group: String,
    handler: String,
}

pub fn take(disabled: &mut HooksFile, place: Place, entry: &Entry) -> Returning {
    let note = take_note(disabled, place);
    let written = |node: &Node| disabled.text[node.span.clone()].to_owned();
    let (group, handler) = (written(disabled.group(place)), written(disabled.handler(place)));
    let handlers = disabled.group(place).get("hooks");
    let note = note.filter(|_| handlers.is_none_or(|handlers| handlers.items().len() <= 1));
    disabled.remove(place);
    Returning { entry: entry.clone(), note, group, handler }
}

pub fn restore(settings: &mut HooksFile, mut returning: Vec<Returning>) -> Result<()> {
    // From the top, so that all which stood before a handler is back by its turn.
    returning.sort_by_key(|each| each.note.as_ref().map(|note| note.place));
    for Returning { entry, note, group, handler } in returning {
        let Some(note) = note else {
            settings.add(&entry)?;
            continue;
        };
        let Place { event, group: group_index, .. } = note.place;
        match former_place(settings, &note, &entry) {
            Some((home, index)) => settings.edit(|editor, file| {
                let handlers = file.group(home).get("hooks").unwrap_or(&file.root);
                editor.insert_item(handlers, index, Fragment::Verbatim(&handler))
            }),
            None => settings.insert_group(
                &entry.event,
                [note.hooks, event, group_index],
                Fragment::Verbatim(&group),
            )?,
        }
    }
    Ok(())
}

fn take_note(disabled: &mut HooksFile, place: Place) -> Option<Note> {
    let members = disabled.group(place).members();
    let index = members.iter().position(|member| member.key == NOTE_KEY)?;
    let note = serde_json::from_value(members[index].value.to_value()).ok();
    disabled.edit(|editor, file| editor.remove(file.group(place), index));
    note
}

/// The order of a handler's group as it was before any of it was disabled.
fn order(settings: &HooksFile, disabled: &HooksFile, place: Place, entry: &Entry) -> Vec<String> {
    let notes = disabled.entries().into_iter().filter_map(|(parked, _)| {
        serde_json::from_value::<Note>(disabled.group(parked).get(NOTE_KEY)?.to_value()).ok()
    });
    let own = digest(entry);
    notes.map(|note| note.order).find(|order| order.contains(&own)).unwrap_or_else(|| {
        let group = Entry::all_in(&entry.event, &settings.group(place).to_value());
        let siblings = group.iter().filter(|_| group.len() > 1);
        siblings.map(|(_, sibling)| digest(sibling)).collect()
    })
}

/// The nearest group that holds one of the handler's former siblings, and its index there.
fn former_place(settings: &HooksFile, note: &Note, entry: &Entry) -> Option<(Place, usize)> {
    let rank = |entry: &Entry| {
        let digest = digest(entry);
        note.order.iter().position(|other| *other == digest)
    };
    let own = rank(entry)?;
    let entries = settings.entries();
    let siblings = entries.iter().filter_map(|(place, other)| Some((*place, rank(other)?)));
    let (home, _) =
        siblings.clone().min_by_key(|(place, _)| place.group.abs_diff(note.place.group))?;
    let mut before = siblings.filter(|&(place, rank)| {
        (place.event, place.group) == (home.event, home.group) && rank < own
    });
    Some((
        home,
        before.next_back().and_then(|(place, _)| place.handler).map_or(0, |index| index + 1),
    ))
}

fn digest(entry: &Entry) -> String {
    short_digest(&entry.canonical())
}

fn last_group(file: &HooksFile, event: &str) -> Place {
    let last = file.entries().into_iter().rfind(|(_, entry)| entry.event == event);
    last.expect("a group was just added to this event").0
}
