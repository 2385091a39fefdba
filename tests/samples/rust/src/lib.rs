//! Counts things.
pub mod store;

pub use store::{Entry, Store};

#[macro_export]
macro_rules! counted {
    ($value:expr) => {
        $crate::count($value)
    };
}

pub trait Weigh: Clone {
    type Unit;
    fn weigh(&self) -> Self::Unit;
    fn twice(&self) -> (Self::Unit, Self::Unit) {
        (self.weigh(), self.weigh())
    }
}

#[cfg(feature = "fast")]
pub fn count<T: Weigh<Unit = u32>>(item: &T) -> u32 {
    item.weigh()
}

#[cfg(not(feature = "fast"))]
pub fn count<T>(_: &T) -> u32 {
    0
}
