//! A game as a value: its mechanics, and all that they have registered.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, OnceLock};

use tintype_kernel::{Blobs, Context, Kernel, KernelBuilder, Kind, Limits, Schema, Service};

/// Raised whenever the same level and inputs would give other hashes.
pub const SIMULATION_VERSION: u32 = 2;

/// One feature of a game, whole. `docs/mechanics.md` builds one step by step.
pub trait Mechanic {
    /// What recordings call it.
    const NAME: &'static str;

    /// Registers everything that it has.
    fn build(&self, game: &mut GameBuilder);
}

/// Something that a mechanic can [add](GameBuilder::add) to a game, for whoever asks for
/// [all](Game::all) of its type. A mechanic may define its own, for others to add.
pub trait Extension: Clone + Send + Sync + 'static {}

type AddService = Arc<dyn Fn(KernelBuilder, &Game) -> KernelBuilder + Send + Sync>;

#[derive(Clone)]
struct Slot {
    add: AddService,
    in_inner_worlds: bool,
}

/// What a [`Mechanic`] registers itself with.
#[derive(Clone, Default)]
pub struct GameBuilder {
    mechanics: Vec<&'static str>,
    slots: Vec<Slot>,
    /// A `Vec` of each type.
    extensions: BTreeMap<TypeId, Arc<dyn Any + Send + Sync>>,
}

impl GameBuilder {
    /// Gives a service the next slot. A world service runs in inner worlds too.
    pub fn service<S: Service>(&mut self, make: fn() -> S) -> &mut Self {
        let add = Arc::new(move |kernel: KernelBuilder, _: &Game| kernel.service(make));
        self.slots.push(Slot { add, in_inner_worlds: S::KIND == Kind::World });
        self
    }

    /// Gives the next slot to a service that inner worlds lack, and that `add` makes from the
    /// finished game.
    pub fn outer_service(&mut self, add: fn(KernelBuilder, &Game) -> KernelBuilder) -> &mut Self {
        self.slots.push(Slot { add: Arc::new(add), in_inner_worlds: false });
        self
    }

    /// Adds anything but a service: a kind of thing for levels, an event, a sound, and so on.
    pub fn add<E: Extension>(&mut self, extension: E) -> &mut Self {
        let all = [self.all::<E>(), &[extension]].concat();
        self.extensions.insert(TypeId::of::<E>(), Arc::new(all));
        self
    }

    fn all<E: Extension>(&self) -> &[E] {
        let all = self.extensions.get(&TypeId::of::<E>());
        all.and_then(|all| all.downcast_ref::<Vec<E>>()).map_or(&[], Vec::as_slice)
    }
}

/// Some mechanics, in order. Levels are read by one, and kernels made from it. Clones are cheap.
#[derive(Clone, Default)]
pub struct Game(Arc<Built>);

#[derive(Default)]
struct Built {
    parts: GameBuilder,
    schema: OnceLock<Schema>,
    inner_schema: OnceLock<Schema>,
}

impl Game {
    /// This game with one more mechanic, whose services come after all the others.
    ///
    /// # Panics
    /// If it has a mechanic of that name already.
    #[must_use]
    pub fn with<M: Mechanic>(&self, mechanic: M) -> Self {
        assert!(!self.mechanics().contains(&M::NAME), "two mechanics are called `{}`", M::NAME);
        self.extended(|game| {
            game.mechanics.push(M::NAME);
            mechanic.build(game);
        })
    }

    pub(crate) fn extended(&self, extend: impl FnOnce(&mut GameBuilder)) -> Self {
        let mut parts = self.0.parts.clone();
        extend(&mut parts);
        Self(Arc::new(Built { parts, ..Built::default() }))
    }

    /// The one whose kernel a handler runs in.
    pub fn of(cx: &Context) -> &Self {
        cx.attached().unwrap_or_else(|| Self::none())
    }

    /// The one that a kernel was made from.
    pub fn of_kernel(kernel: &Kernel) -> &Self {
        kernel.attached().unwrap_or_else(|| Self::none())
    }

    fn none() -> &'static Self {
        static NONE: LazyLock<Game> = LazyLock::new(Game::default);
        &NONE
    }

    /// Its mechanics' names.
    pub fn mechanics(&self) -> &[&'static str] {
        &self.0.parts.mechanics
    }

    /// All of a type that its mechanics have added, in their order.
    pub fn all<E: Extension>(&self) -> &[E] {
        self.0.parts.all()
    }

    /// Its services, in their slots, on a blob store that has a level's blobs. More services can be
    /// added after them.
    pub fn kernel(&self, blobs: &Blobs) -> KernelBuilder {
        self.kernel_of(|_| true).blobs(blobs.clone())
    }

    /// The services of a world that runs inside another.
    pub fn inner_kernel(&self) -> KernelBuilder {
        self.kernel_of(|slot| slot.in_inner_worlds)
    }

    /// That of its [kernel](Self::kernel).
    pub fn schema(&self) -> &Schema {
        self.0.schema.get_or_init(|| self.kernel_of(|_| true).schema())
    }

    /// That of its [inner kernel](Self::inner_kernel).
    pub fn inner_schema(&self) -> &Schema {
        self.0.inner_schema.get_or_init(|| self.inner_kernel().schema())
    }

    fn kernel_of(&self, wanted: fn(&Slot) -> bool) -> KernelBuilder {
        // Each of a level's photos takes some forty rounds, all in its first tick.
        let mut limits = Limits::default();
        limits.rounds = 65_536;
        let kernel = Kernel::builder().limits(limits).controls(crate::controls::names());
        let slots = self.0.parts.slots.iter().filter(|slot| wanted(slot));
        slots.fold(kernel.attach(self.clone()), |kernel, slot| (slot.add)(kernel, self))
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.mechanics()).finish()
    }
}
