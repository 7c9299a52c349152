//! The HTML report in a real browser. `tests/browser/run` runs these.

mod skills;

use serde_json::{Value, json};

use crate::formats::{report, with_every_kind};
use crate::support::chromium::Chromium;
use crate::support::*;

/// A browser that shows the world's report, after these commands.
fn showing(world: &World, setup: &[(&str, Value)]) -> Chromium {
    report(world, "a.html", &[], 0);
    let mut browser = Chromium::start(world);
    for (method, params) in setup {
        browser.call(method, params.clone());
    }
    browser.open(&world.path("a.html"));
    browser
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_filters_and_opens_findings() {
    let world = with_every_kind();
    let mut browser = showing(&world, &[]);
    for (control, keys, expected) in [
        ("[name=words]", "SLOW server", json!(["r101"])),
        ("[name=words]", "retry.rs", json!(["r401"])),
        ("[name=words]", "zebra", json!([])),
        ("[name=classification]", "s", json!(["r301"])),
        ("[name=priority]", "h", json!(["r101"])),
        ("[name=folder]", "d", json!(["r201"])),
        ("[data-filter=folder][value='(top level)']", "\r", json!(["r301"])),
    ] {
        browser.type_into("[type=reset]", "\r");
        browser.evaluate("document.getElementById('pending').open = false");
        assert_eq!(browser.visible(".finding"), json!(["r101", "r201", "r301"]));
        browser.type_into(control, keys);
        assert_eq!(browser.visible(".finding"), expected, "{control} {keys}");
    }
    assert_eq!(browser.evaluate("document.getElementById('matches').innerText"), "Showing 1 of 4");

    // The link to the oldest debt leads to a finding that the filter now hides.
    browser.type_into(".tiles a", "\r");
    assert_eq!(browser.visible(".finding[open]"), json!(["r101"]));
    assert_eq!(browser.complaints, [] as [Value; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn a_phone_without_scripts_can_read_it() {
    let world = with_every_kind();
    let phone = json!({"width": 340, "height": 700, "deviceScaleFactor": 1, "mobile": true});
    let setup = [
        ("Emulation.setDeviceMetricsOverride", phone),
        ("Emulation.setScriptExecutionDisabled", json!({"value": true})),
    ];
    let mut browser = showing(&world, &setup);
    browser.type_into("#r101 > summary", "\r");
    assert_has(browser.evaluate("document.body.innerText"), DEFERRAL[1].1);
    assert_eq!(browser.visible("form"), json!([]));
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth"), 340);
}

#[test]
#[ignore = "needs Chromium"]
fn dark_mode_is_light_on_dark() {
    let world = World::with_debt();
    let mut browser = showing(&world, &[]);
    for (scheme, is_light_on_dark) in [("light", false), ("dark", true)] {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.call("Emulation.setEmulatedMedia", features);
        let [text, page] = ["color", "backgroundColor"].map(|property| {
            let red = format!("parseInt(getComputedStyle(document.body).{property}.slice(4))");
            browser.evaluate(&red).as_u64().unwrap()
        });
        assert!(text.abs_diff(page) > 180 && (text > page) == is_light_on_dark, "{text} on {page}");
    }
}

/// With the policy off, so that the escaping is tested alone.
#[test]
#[ignore = "needs Chromium"]
fn a_hostile_comment_runs_nothing_and_loads_nothing() {
    let (world, server) = (World::new(), SilentPort::open());
    let url = &server.url;
    let hostile = format!(
        "Cap the queue. <img src={url} onerror='ran=1'> ![a]({url}) [b](javascript:ran=1)\n\n\
         </div></details><script>ran=1</script><style>@import '{url}';</style><iframe src={url}>"
    );
    let pull = world.merge_queue(1).with("title", &*hostile).with("url", "javascript:ran=1//");
    world.github.put(pull.thread(QUEUE_PATH, QUEUE, PUSH, &[("reviewer", &hostile), DEFERRAL[1]]));

    let mut browser = showing(&world, &[("Page.setBypassCSP", json!({"enabled": true}))]);
    browser.type_into("#r101 > summary", "\r");
    assert_has(browser.evaluate("document.body.innerText"), "<script>ran=1</script>");
    let live = "main :is(img, script, style, iframe, a:not([href^='http'], [href^='#']))";
    assert_eq!(browser.evaluate(&format!("document.querySelectorAll({live:?}).length")), 0);
    assert_eq!(browser.evaluate("typeof ran"), "undefined");
    server.assert_unvisited();
}

#[test]
#[ignore = "needs Chromium"]
fn the_policy_would_stop_markup_that_got_through() {
    let (world, server) = (World::with_debt(), SilentPort::open());
    let mut browser = showing(&world, &[]);
    let markup = format!("<img src={} onerror='ran=1'>", server.url);
    browser.evaluate(&format!("document.body.innerHTML = {markup:?}"));
    eventually("the image and the handler are refused", || {
        assert_eq!(browser.evaluate("typeof ran"), "undefined");
        browser.complaints.len() >= 2
    });
    server.assert_unvisited();
}
