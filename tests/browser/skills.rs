//! The report on skills.

use serde_json::{Value, json};

use super::Chromium;
use crate::skills::{report, run_review, skill, with_samples};
use crate::support::*;

fn showing(world: &World, (method, params): (&str, Value)) -> Chromium {
    run_review(world, &[]).ok();
    let mut browser = Chromium::start(world);
    browser.call(method, params);
    browser.open(&report(world));
    browser
}

fn screen(width: u64) -> (&'static str, Value) {
    let metrics = json!({"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false});
    ("Emulation.setDeviceMetricsOverride", metrics)
}

#[test]
#[ignore = "needs Chromium"]
fn the_first_screen_says_what_to_fix_and_a_name_opens_its_review() {
    let mut browser = showing(&with_samples(), screen(1280));
    assert_has(
        browser.evaluate("document.querySelector('#first li').innerText"),
        "5 errors in Trip_Planner",
    );
    let first_error = "document.querySelector('#error li').getBoundingClientRect().bottom";
    assert!(browser.evaluate(first_error).as_f64().unwrap() < 800.0);

    assert_eq!(browser.visible(".skill > div"), json!([]));
    assert_has(
        browser.evaluate("document.querySelector('.grid tbody .risk').className"),
        "critical",
    );
    let worst = browser.evaluate("document.querySelector('.grid tbody a').hash.slice(1)");
    browser.type_into(".grid tbody a", "\r");
    eventually("the worst skill opens", || browser.visible(".skill > div") == json!([worst]));
    let colours = "['red', 'amber', 'green', 'open'].map(it => getComputedStyle(document.querySelector(`.key.${it}`)).color)";
    assert_eq!(browser.evaluate(&format!("new Set({colours}).size")), 4);
    assert_eq!(browser.complaints, [] as [Value; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_scrolls_only_the_dashboard_sideways() {
    let mut browser = showing(&with_samples(), screen(360));
    let folded = "#defects details, #rollup details, .skill:first-of-type, #skill-1 details";
    browser
        .evaluate(&format!("document.querySelectorAll({folded:?}).forEach(it => it.open = true)"));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
}

/// With the policy off, so that the escaping is tested alone.
#[test]
#[ignore = "needs Chromium"]
fn a_hostile_skill_runs_nothing_and_loads_nothing() {
    let (world, server) = (World::new(), SilentPort::open());
    let hostile = format!("<img src={} onerror='ran=1'><script>ran=1</script>", server.url);
    skill(&world, "a", &format!("Never \u{202E}{hostile}"));
    world.write("<img src=b>/SKILL.md", &format!("---\nname: {hostile}\n---\n"));
    let mut browser = showing(&world, ("Page.setBypassCSP", json!({"enabled": true})));
    assert_has(browser.evaluate("document.body.textContent"), &format!("Never <U+202E>{hostile}"));
    assert_eq!(browser.evaluate("document.querySelectorAll('img, script').length"), 0);
    assert_eq!(browser.evaluate("typeof ran"), "undefined");
    server.assert_unvisited();
}
