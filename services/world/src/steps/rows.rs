use tintype_kernel::{Message, PlayerId, Tick, WorldTick, choice, row};

row! {
    /// World time, and whether it is running backwards.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Clock in "steps" {
        /// The world's age.
        pub world_tick: WorldTick,
        /// Whether this is a rewind tick.
        pub rewinding: bool,
        /// Who asked for the latest rewind.
        pub asker: PlayerId,
        /// The furthest that a rewind can go.
        pub earliest: WorldTick,
        /// The tick that a double tap is returning to.
        pub goal: Option<Tick>,
        /// World ticks that such a return goes back in a tick.
        pub pace: u64,
    }
}

row! {
    /// What one player is doing with the rewind key.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Gesture in "gestures" {
        /// How long it has been down.
        pub held_ticks: u32,
        /// Whether this press may still turn out to be a tap.
        pub tapping: bool,
        /// Whether this press was the second tap of two, and so does no more.
        pub spent: bool,
        /// How much longer a press would be a second tap.
        pub window_ticks: u32,
        /// Where a second tap would return to.
        pub goal: Tick,
    }
}

choice! {
    /// What makes a moment a key moment.
    #[non_exhaustive]
    pub enum Occasion {
        /// A photo was taken.
        Take = "take",
        /// A photo was placed.
        Place = "place",
        /// Something was picked up.
        Pickup = "pickup",
        /// A projection was made real.
        Projection = "projection",
    }
}

row! {
    /// A key moment. Its id is its session tick.
    #[non_exhaustive]
    pub struct Moment in "moments" {
        /// What happened.
        pub occasion: Occasion,
        /// When.
        pub world_tick: WorldTick,
    }
}

/// Makes this tick one that a double tap returns to the eve of.
#[derive(Clone, Copy, Debug)]
pub struct KeyMoment {
    /// What happened.
    pub occasion: Occasion,
}

impl Message for KeyMoment {
    const NAME: &'static str = "key moment";

    fn detail(&self) -> Option<String> {
        Some(self.occasion.name().to_owned())
    }
}
