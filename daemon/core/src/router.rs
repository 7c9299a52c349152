//! The table of methods. Both encodings reach the same handlers through it.

use std::collections::BTreeMap;

use docket_proto::{Error, ErrorCode, Method, Response, Result, codec};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use crate::job::Job;

#[derive(Default)]
pub struct Router(BTreeMap<&'static str, Route>);

type Handler<In, Out> = Box<dyn Fn(&Job, In) -> Result<Out> + Send + Sync>;

pub struct Route {
    /// From encoded parameters to the frame that holds the answer.
    pub binary: Handler<Vec<u8>, Vec<u8>>,
    /// From parameters to the answer's text, or to why they are not this method's.
    pub json: Handler<Value, serde_json::Result<String>>,
    pub shape: Shape,
}

/// The schemas of a method's parameters and of its answer.
pub struct Shape {
    pub params: fn(&mut SchemaGenerator) -> Schema,
    pub answer: fn(&mut SchemaGenerator) -> Schema,
}

impl Shape {
    pub fn of<M: Method>() -> Self {
        Self { params: M::json_schema, answer: SchemaGenerator::subschema_for::<M::Answer> }
    }
}

impl Router {
    /// The handler gets as much of the job as it asks for: a `Job`, or only its `LocalJob`.
    pub fn on<J, M: Method>(
        &mut self,
        handler: impl Fn(&J, &M) -> Result<M::Answer> + Clone + Send + Sync + 'static,
    ) -> &mut Self
    where
        Job: AsRef<J>,
    {
        let same_handler = handler.clone();
        let binary = Box::new(move |job: &Job, bytes: Vec<u8>| {
            let answer = handler(job.as_ref(), &codec::decode(&bytes).map_err(Error::internal)?)?;
            codec::frame(&Response::Done(Ok(answer))).map_err(Error::internal)
        });
        let json = Box::new(move |job: &Job, params: Value| match serde_json::from_value(params) {
            Ok(params) => serde_json::to_string(&same_handler(job.as_ref(), &params)?)
                .map(Ok)
                .map_err(Error::internal),
            Err(cause) => Ok(Err(cause)),
        });
        let earlier = self.0.insert(M::NAME, Route { binary, json, shape: Shape::of::<M>() });
        debug_assert!(earlier.is_none(), "{} has two handlers", M::NAME);
        self
    }

    pub fn route(&self, method: &str) -> Result<&Route> {
        self.0.get(method).ok_or_else(|| {
            let message =
                format!("there is no method named {:?}", docket_text::first_chars(method, 80));
            Error::new(ErrorCode::Usage, message, "`rpc.discover` lists the methods.")
        })
    }

    pub fn shapes(&self) -> impl Iterator<Item = (&'static str, &Shape)> {
        self.0.iter().map(|(name, route)| (*name, &route.shape))
    }
}
