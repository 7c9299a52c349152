//! Ollama, which cuts a long prompt and answers anyway.

use serde_json::json;

use super::server::{Call, Fault, Ollama};
use super::*;

const CURRENT: Ollama = Ollama { context: 4096, is_old: false };
const OLD: Ollama = Ollama { is_old: true, ..CURRENT };

/// The usual debt, and `count` threads of about 10 kB that offline triage passes over.
fn with_long_threads(count: usize) -> World {
    let world = World::new();
    let pull = (0..count).fold(with_chatter(&world, 0), |pull, number| {
        let comment = format!("Is case {number} covered by the upload test? ").repeat(26);
        let comments = [("reviewer", comment.as_str()), ("author", comment.as_str())].repeat(5);
        pull.thread(QUEUE_PATH, QUEUE, PUSH, &comments)
    });
    world.github.put(pull);
    world
}

fn serve_ollama(world: &World, ollama: Ollama, provider: &str, settings: &str) -> Server {
    let server = serve(world, provider, settings);
    server.state().ollama = Some(ollama);
    server.state().read = by_keyword;
    world.set("OLLAMA_HOST", server.url.trim_start_matches("http://"));
    server
}

#[test]
fn the_built_in_profile_makes_room_for_long_prompts() {
    let world = with_long_threads(4);
    let server = serve_ollama(&world, CURRENT, "openai", "");
    std::fs::remove_file(world.path("state/config.toml")).unwrap();
    let audit = world.json(&audit_with("ollama:qwen3:8b"));
    assert_eq!(audit["warnings"], json!([]));
    assert_eq!(audit["findings"][0]["model"]["name"], "qwen3:8b");
    let triage = &server.calls()[0];
    assert!(triage.data.len() > 40_000);
    assert_eq!(triage.body["options"], json!({"num_ctx": 32_768, "num_predict": 8192}));
}

#[test]
fn batches_shrink_to_the_context() {
    let world = with_long_threads(4);
    let server = serve_ollama(&world, CURRENT, "ollama", "context_tokens = 8192");
    assert_eq!(world.json(&AUDIT)["warnings"], json!([]));
    assert!(server.calls().len() > 4);
}

#[test]
fn an_item_beyond_the_context_gets_no_answer() {
    let world = with_long_threads(1);
    for ollama in [CURRENT, OLD] {
        let _server =
            serve_ollama(&world, ollama, "ollama", "context_tokens = 2400\nmax_tokens = 99");
        let audit = world.json(&AUDIT);
        assert_has(only_warning(&audit), "no answer on 1 thread");
        assert_has(only_warning(&audit), "raise `context_tokens`");
    }
}

#[test]
fn a_missing_model_and_a_cut_reply_say_what_to_do() {
    let world = World::with_debt();
    let server = serve_ollama(&world, CURRENT, "ollama", "");
    assert_has(only_warning(&world.json(&audit_with("ollama:absent"))), "`ollama pull absent`");
    server.fail([Fault::CutOff]);
    assert_has(only_warning(&world.json(&AUDIT)), "cut off (raise `max_tokens`");
}

#[test]
fn nothing_is_kept_from_a_prompt_that_the_openai_endpoint_cut() {
    // Slightly too long, and far too long.
    for (ollama, count) in [(CURRENT, 2), (OLD, 2), (CURRENT, 4), (OLD, 4)] {
        let world = with_long_threads(count);
        let server = serve_ollama(&world, ollama, "openai", "");
        let audit = world.json(&AUDIT);
        assert_has(only_warning(&audit), &format!("no answer on {} threads", count + 1));
        assert_has(only_warning(&audit), "OLLAMA_CONTEXT_LENGTH");
        server.calls();

        server.state().ollama = Some(Ollama { context: 32_768, ..ollama });
        assert_eq!(world.json(&AUDIT)["warnings"], json!([]));
        assert_eq!(server.summary(), [format!("cheap:{}", count + 1)]);
    }
}

#[test]
fn the_openai_endpoint_is_told_the_limit_in_its_own_words() {
    let world = World::with_debt();
    let server = serve_ollama(&world, CURRENT, "openai", "max_tokens = 500");
    world.docket(&AUDIT).ok();
    assert_eq!(server.calls()[1].body["max_tokens"], 500);
}

#[test]
fn another_server_is_suspected_only_if_its_count_is_far_too_low() {
    let world = with_long_threads(4);
    let warnings = |usage: fn(&Call) -> Value| {
        let server = serve(&world, "openai", "");
        server.state().read = by_keyword;
        server.state().usage = usage;
        world.json(&AUDIT)["warnings"].clone()
    };
    let harmless: [fn(&Call) -> Value; 5] = [
        |_| Value::Null,
        |_| json!({"prompt_tokens": 0, "prompt_tokens_details": null}),
        |_| json!({"prompt_tokens": "many"}),
        |it| json!({"prompt_tokens": 1500, "prompt_tokens_details": {"cached_tokens": it.tokens()}}),
        |it| json!({"prompt_tokens": 1500, "cache_read_input_tokens": it.tokens()}),
    ];
    for usage in harmless {
        assert_eq!(warnings(usage), json!([]));
    }
    assert_has(warnings(|_| json!({"prompt_tokens": 1500})), "give the server a larger context");
}
