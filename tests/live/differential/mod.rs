//! Random settings and calls, tried on both hookman and the real client.
//!
//! `SEEDS=0..1000` picks the cases. A disagreement is printed as a line for `probes.jsonl`.

mod calls;
mod settings;
mod trees;

use fastrand::Rng;
use serde_json::json;

use crate::harness::fired;
use crate::prediction::predicted;
use crate::support::Sandbox;

#[test]
fn list_agrees_with_the_client() {
    let seeds = std::env::var("SEEDS").unwrap_or("0..36".to_owned());
    let (first, end) = seeds.split_once("..").expect("`SEEDS` is a range such as 0..1000");
    let (mut disagreements, mut hooks_fired) = (0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut case = trees::case(&mut Rng::with_seed(seed));
        let sandbox = Sandbox::from_case(&case);
        let (said, real) = (predicted(&sandbox, &case), fired(&sandbox, &case));
        hooks_fired += real.len();
        if said != real {
            disagreements += 1;
            case["name"] = format!("seed/{seed}").into();
            case["fired"] = json!(real);
            println!("seed {seed}: hookman says {said:?}\n{case}");
        }
    }
    println!("seeds {seeds}: {hooks_fired} hooks fired, {disagreements} disagreements");
    assert_eq!(disagreements, 0);
    assert!(hooks_fired > 0);
}

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

fn one_in(rng: &mut Rng, times: u32) -> bool {
    rng.u32(..times) == 0
}
