//! Assembling services into a kernel.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use crate::context::ServiceEnv;
use crate::host::{Host, Recipe, recipe};
use crate::kernel::Slot;
use crate::mail::{Route, Routes, Topic};
use crate::placement::Placement;
use crate::service::Subscription;
use crate::{
    Blobs, BuildError, Controls, Declaration, FieldSet, InnerKernel, Kernel, Limits, Lineage,
    Schema, Service, ServiceId, ServiceSchema, ServiceSet, State, TableSchema, WorldTick,
};

struct DeclaredService {
    schema: ServiceSchema,
    tables: Vec<TableSchema>,
    subscriptions: Vec<Subscription>,
    recipe: Recipe,
}

impl Kernel {
    /// Starts assembling a kernel.
    pub fn builder() -> KernelBuilder {
        KernelBuilder::default()
    }
}

/// Collects services. Start with [`Kernel::builder`].
#[derive(Default)]
#[must_use]
pub struct KernelBuilder {
    declared_services: Vec<DeclaredService>,
    controls: Controls,
    blobs: Blobs,
    attached: Option<Arc<dyn Any + Send + Sync>>,
    limits: Limits,
    shuffle_seed: Option<u64>,
}

impl KernelBuilder {
    /// Gives a service the next slot. `make` is called again for a replacement if it panics, and for an
    /// [understudy](Kernel::understudy).
    pub fn service<S: Service>(self, make: impl Fn() -> S + Send + 'static) -> Self {
        self.service_declaring(make, |_| {})
    }

    /// Adds a [service](Self::service) that has more to declare than its type alone knows.
    pub fn service_declaring<S: Service>(
        mut self,
        make: impl Fn() -> S + Send + 'static,
        more: impl FnOnce(&mut Declaration<S>),
    ) -> Self {
        let mut declaration = Declaration::<S>::of(ServiceId(self.declared_services.len() as u8));
        more(&mut declaration);
        let Declaration { tables, subscriptions, handlers, .. } = declaration;
        let schema = ServiceSchema { name: S::NAME.into(), kind: S::KIND };
        let recipe = recipe(make, handlers);
        self.declared_services.push(DeclaredService { schema, tables, subscriptions, recipe });
        self
    }

    /// Gives every handler one value [to read](crate::Context::attached), such as a game's
    /// configuration. Nothing in it may change a result by changing, as no rewind restores it.
    pub fn attach(self, value: impl Any + Send + Sync) -> Self {
        Self { attached: Some(Arc::new(value)), ..self }
    }

    /// Names the buttons and axes, for tools.
    pub fn controls(self, controls: Controls) -> Self {
        Self { controls, ..self }
    }

    /// Reads through to a blob store that already exists. What the services make goes into a
    /// [layer](Blobs::layer) over it, which is [`Kernel::blobs`].
    pub fn blobs(self, blobs: Blobs) -> Self {
        Self { blobs: blobs.layer(), ..self }
    }

    /// Puts what the services make straight into a store that already exists, as a world must whose
    /// tables are recorded with another's.
    pub fn sharing(self, blobs: Blobs) -> Self {
        Self { blobs, ..self }
    }

    /// Changes the bounds on mail.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Polls each round's services in a random order, to test that the order does not matter.
    pub fn shuffled(self, seed: u64) -> Self {
        Self { shuffle_seed: Some(seed), ..self }
    }

    /// The schema that the kernel will have.
    pub fn schema(&self) -> Schema {
        let tables = self.declared_services.iter().flat_map(|declared| &declared.tables);
        let mut tables: Vec<_> = tables.cloned().map(Arc::new).collect();
        tables.sort_by_key(|table| table.kind);
        let services =
            self.declared_services.iter().map(|declared| declared.schema.clone()).collect();
        Schema { services, tables, controls: self.controls.clone() }
    }

    /// Starts the services' actors.
    ///
    /// # Panics
    /// Outside a Tokio runtime, unless the feature `actors` is off.
    pub fn build(self) -> Result<Kernel, BuildError> {
        self.placed(Placement::usual)
    }

    /// Starts the services with no actors, for a world within another.
    pub fn build_inner(self) -> Result<InnerKernel, BuildError> {
        self.placed(Placement::inline).map(InnerKernel::new)
    }

    fn placed(self, placement: fn(Host) -> Placement) -> Result<Kernel, BuildError> {
        let schema = self.schema();
        if schema.services.len() > ServiceSet::CAPACITY {
            return Err(BuildError::TooManyServices);
        }
        if let Some(name) = repeated(schema.services.iter().map(|service| &service.name)) {
            return Err(BuildError::DuplicateService(name.clone()));
        }
        if let Some((_, name)) =
            repeated(schema.tables.iter().map(|table| (&table.world, &table.name)))
        {
            return Err(BuildError::DuplicateTable(name.clone()));
        }

        let state = State::empty(&schema);
        let mut routes = Routes::new();
        let mut watched = vec![FieldSet::default(); schema.tables.len()];
        for (declared, service) in self.declared_services.iter().zip((0..).map(ServiceId)) {
            let ServiceSchema { ref name, kind } = declared.schema;
            for (handler, &Subscription { topic, fields, needs }) in
                declared.subscriptions.iter().enumerate()
            {
                let readable = |table: &'static str| {
                    state.seen_by(kind).id_of(table).ok_or_else(|| BuildError::UnreadableTable {
                        service: name.clone(),
                        table: table.into(),
                    })
                };
                if let Topic::Table(table) = topic {
                    watched[readable(table)?.index()] |= fields;
                }
                routes.entry(topic).or_default().push(Route {
                    service,
                    kind,
                    handler,
                    fields,
                    needs: needs.map(readable).transpose()?,
                });
            }
        }

        let watched = Arc::<[FieldSet]>::from(watched);
        let slots = self.declared_services.into_iter().zip((0..).map(ServiceId)).map(
            |(declared, service)| {
                let (kind, blobs) = (declared.schema.kind, self.blobs.clone());
                let (watched, attached) = (watched.clone(), self.attached.clone());
                let env = Arc::new(ServiceEnv { service, kind, blobs, watched, attached });
                Slot { placement: placement((declared.recipe)()), recipe: declared.recipe, env }
            },
        );
        Ok(Kernel {
            slots: slots.collect(),
            busy: vec![Default::default(); schema.services.len()],
            schema: Arc::new(schema),
            routes: Arc::new(routes),
            state,
            lineage: Lineage::default(),
            horizon: WorldTick::default(),
            blobs: self.blobs,
            attached: self.attached,
            limits: self.limits,
            shuffle_seed: self.shuffle_seed,
        })
    }
}

fn repeated<T: Ord + Copy>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = BTreeSet::new();
    items.find(|item| !seen.insert(*item))
}
