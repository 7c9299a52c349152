//! `rpc.discover`: every method as an OpenRPC document, generated from the types.

use std::collections::BTreeMap;

use docket_core::router::{Router, Shape};
use docket_proto::{Clock, ConfigureParams, SubscribeParams};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Value, json};

use super::subscription::TOPICS;

pub const METHOD: &str = "rpc.discover";

pub fn document(router: &Router) -> Value {
    let configure = Shape::of::<ConfigureParams>();
    let params = SubscribeParams::json_schema;
    let subscribe = Shape { params, answer: SchemaGenerator::subschema_for::<Clock> };
    let unsubscribe = Shape { params, answer: SchemaGenerator::subschema_for::<()> };

    let mut shapes: BTreeMap<_, _> =
        router.shapes().map(|(name, it)| (name.to_owned(), it)).collect();
    shapes.insert("session.configure".into(), &configure);
    for topic in TOPICS {
        shapes.insert(format!("{topic}.subscribe"), &subscribe);
        shapes.insert(format!("{topic}.unsubscribe"), &unsubscribe);
    }
    let settings =
        SchemaSettings::draft07().with(|it| it.definitions_path = "/components/schemas".into());
    let mut generator = settings.into_generator();
    let methods: Vec<_> =
        shapes.iter().map(|(name, it)| method(name, it, &mut generator)).collect();
    let mut schemas = generator.take_definitions(true);
    schemas.sort_keys();
    json!({
        "openrpc": "1.3.2",
        "info": { "title": "docket", "version": env!("CARGO_PKG_VERSION") },
        "methods": methods,
        "components": { "schemas": schemas },
    })
}

fn method(name: &str, shape: &Shape, generator: &mut SchemaGenerator) -> Value {
    let all = (shape.params)(generator).to_value();
    let is_required =
        |name: &str| all["required"].as_array().is_some_and(|it| it.contains(&name.into()));
    let each = all["properties"].as_object().into_iter().flatten();
    let mut params: Vec<_> = each.collect();
    params.sort_by_key(|(name, _)| !is_required(name));
    let params = params.into_iter().map(
        |(name, schema)| json!({ "name": name, "required": is_required(name), "schema": schema }),
    );
    json!({
        "name": name,
        "description": all["description"].as_str().unwrap_or_default(),
        "paramStructure": "by-name",
        "params": params.collect::<Vec<_>>(),
        "result": { "name": "result", "schema": (shape.answer)(generator) },
    })
}
