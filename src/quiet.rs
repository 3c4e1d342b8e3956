//! How much more text a block can take without having anything to say about it.

/// Within both limits, text is shown as it is and completes no loop, unless it holds one of the block's waking units.
#[derive(Clone, Copy, Default)]
pub struct Quiet {
    pub units: usize,
    /// How many of those units may be sentence stops.
    pub stops: usize,
}

impl Quiet {
    pub const ENDLESS: Self = Self::of_units(usize::MAX);

    pub const fn of_units(units: usize) -> Self {
        let stops = usize::MAX;
        Self { units, stops }
    }

    /// The stricter of each limit.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        Self {
            units: self.units.min(other.units),
            stops: self.stops.min(other.stops),
        }
    }
}
