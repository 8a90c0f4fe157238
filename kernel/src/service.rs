//! What a service is, and how it tells the kernel what it owns and listens to.

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::Arc;

use crate::change::RowDelta;
use crate::mail::Topic;
use crate::{Blobs, Context, FieldSet, Kind, Message, Notice, Phase, Row, ServiceId};
use crate::{Role, Schema, State, TableSchema};

/// What a handler returns. An error ends the tick as a panic would.
pub type Handled = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// An actor that owns some tables and talks to other services only by messages.
///
/// A world service keeps all that it must remember between ticks in its tables, or in what
/// [`Self::save`] returns. Anything else in `self` must be a cache that cannot change a result.
pub trait Service: Send + Sized + 'static {
    /// What the inspector and error messages call it.
    const NAME: &'static str;

    /// How far it takes part in time.
    const KIND: Kind = Kind::World;

    /// Lists its tables and handlers.
    fn declare(service: &mut Declaration<Self>);

    /// Copies private state that the tables cannot reproduce bit for bit.
    fn save(&self) -> Option<Saved> {
        None
    }

    /// Called when the tables have been replaced, with what [`Self::save`] gave at that moment.
    /// Without it, the service starts cold from the tables. No notices announce the new rows.
    fn restore(&mut self, saved: Option<&Saved>, state: &State, blobs: &Blobs) -> Handled {
        let _ = (saved, state, blobs);
        Ok(())
    }

    /// A hash of the private state, with which a sync test finds a divergence before it shows in
    /// a table.
    fn fingerprint(&self) -> u64 {
        0
    }
}

/// A service's private state, in a resume point.
#[derive(Clone)]
pub struct Saved {
    value: Arc<dyn Any + Send + Sync>,
    pub(crate) size_bytes: usize,
}

impl Saved {
    /// Wraps a value. A rough `size_bytes` lets the timeline keep to its memory budget.
    pub fn new(value: impl Any + Send + Sync, size_bytes: usize) -> Self {
        Self { value: Arc::new(value), size_bytes }
    }

    /// The value, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.value.downcast_ref()
    }
}

pub(crate) type Handler<S> = Box<dyn Fn(&mut S, &dyn Any, &mut Context) -> Handled + Send + Sync>;

/// What one handler listens to.
#[derive(Clone, Copy)]
pub(crate) struct Subscription {
    pub topic: Topic,
    /// For a table, the fields of interest.
    pub fields: FieldSet,
    /// A table without rows in which the handler is not called.
    pub needs: Option<&'static str>,
}

/// A service's tables and handlers, as [`Service::declare`] lists them.
pub struct Declaration<S> {
    pub(crate) id: ServiceId,
    pub(crate) tables: Vec<TableSchema>,
    pub(crate) subscriptions: Vec<Subscription>,
    /// One for each subscription.
    pub(crate) handlers: Vec<Handler<S>>,
}

impl<S: Service> Declaration<S> {
    pub(crate) fn of(id: ServiceId) -> Self {
        let mut declaration =
            Self { id, tables: Vec::new(), subscriptions: Vec::new(), handlers: Vec::new() };
        S::declare(&mut declaration);
        declaration
    }

    /// Makes this service the one that writes `R`'s table.
    pub fn owns<R: Row>(&mut self) -> &mut Self {
        self.tables.push(TableSchema::of::<R>(self.id, S::KIND));
        self
    }

    /// Says that some fields of the table that was declared last are [bookkeeping](Role::Bookkeeping).
    pub fn as_bookkeeping(&mut self, fields: FieldSet) -> &mut Self {
        let table = self.tables.last_mut().map_or(&mut [][..], |table| &mut table.fields);
        for index in fields.indices() {
            table.get_mut(index).into_iter().for_each(|field| field.role = Role::Bookkeeping);
        }
        self
    }

    /// Makes this service the one that writes the tables of an [inner world](crate::InnerKernel),
    /// which are then hashed, recorded and rewound under this path.
    pub fn houses(&mut self, path: &str, inner: &Schema) -> &mut Self {
        let housed = |table: &Arc<TableSchema>| TableSchema {
            world: path.into(),
            owner: self.id,
            kind: S::KIND,
            ..TableSchema::clone(table)
        };
        self.tables.extend(inner.tables.iter().map(housed));
        self
    }

    /// Calls `handler` with every message of type `M`.
    pub fn on<M: Message>(
        &mut self,
        handler: fn(&mut S, &M, &mut Context) -> Handled,
    ) -> &mut Self {
        self.subscribe(Topic::Message(TypeId::of::<M>()), FieldSet::ALL, handler)
    }

    /// Calls `handler` at the start of a phase, in every tick.
    pub fn on_phase(
        &mut self,
        phase: Phase,
        handler: fn(&mut S, &mut Context) -> Handled,
    ) -> &mut Self {
        self.subscribe(Topic::Phase(phase), FieldSet::ALL, move |service, (), cx| {
            handler(service, cx)
        })
    }

    /// Has the handler that was declared last called only while `R`'s table has rows, so that a
    /// service with nothing to do is not woken.
    pub fn only_while<R: Row>(&mut self) -> &mut Self {
        if let Some(subscription) = self.subscriptions.last_mut() {
            subscription.needs = Some(R::TABLE);
        }
        self
    }

    /// Calls `handler` when rows of `R`'s table are added or removed, or one of `fields` changes.
    pub fn watch<R: Row>(
        &mut self,
        fields: FieldSet,
        handler: fn(&mut S, &Notice<'_, R>, &mut Context) -> Handled,
    ) -> &mut Self {
        self.subscribe(
            Topic::Table(R::TABLE),
            fields,
            move |service, deltas: &Vec<RowDelta>, cx| {
                handler(service, &Notice { deltas, watched: fields, marker: PhantomData }, cx)
            },
        )
    }

    fn subscribe<B: Any>(
        &mut self,
        topic: Topic,
        fields: FieldSet,
        handler: impl Fn(&mut S, &B, &mut Context) -> Handled + Send + Sync + 'static,
    ) -> &mut Self {
        self.subscriptions.push(Subscription { topic, fields, needs: None });
        self.handlers.push(Box::new(move |service, body, cx| {
            handler(service, body.downcast_ref().expect("a topic has one type of body"), cx)
        }));
        self
    }
}
