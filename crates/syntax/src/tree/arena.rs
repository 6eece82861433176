//! Typed ids and lists of nodes.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

use super::Tree;

/// A kind of node, with an arena of its own in the [`Tree`].
pub trait Node: Copy {
    #[doc(hidden)]
    fn arena(tree: &Tree) -> &Vec<Self>;
    #[doc(hidden)]
    fn arena_mut(tree: &mut Tree) -> &mut Vec<Self>;
}

macro_rules! tree {
    ($(#[$doc:meta])* $tree:ident { $($arena:ident: $node:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default)]
        pub struct $tree {
            $($arena: Vec<$node>,)*
        }

        $(impl Node for $node {
            #[inline]
            fn arena(tree: &$tree) -> &Vec<Self> {
                &tree.$arena
            }

            #[inline]
            fn arena_mut(tree: &mut $tree) -> &mut Vec<Self> {
                &mut tree.$arena
            }
        })*
    };
}
pub(super) use tree;

/// One node. `Option<Id<T>>` is no larger.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

impl<T> Id<T> {
    #[inline]
    fn new(index: u32) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index), PhantomData)
    }

    /// Dense among the nodes of one kind, so that a side table is a `Vec`.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// Consecutive nodes. Iterating gives their ids; `tree[list]` gives a slice.
pub struct List<T> {
    start: u32,
    end: u32,
    node: PhantomData<fn() -> T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, end: 0, node: PhantomData };

    #[inline]
    pub fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    #[inline]
    pub fn iter(self) -> Ids<T> {
        Ids(self.start..self.end, PhantomData)
    }

    #[inline]
    pub fn get(self, index: usize) -> Option<Id<T>> {
        self.iter().nth(index)
    }

    #[inline]
    pub fn first(self) -> Option<Id<T>> {
        self.iter().next()
    }

    #[inline]
    pub fn last(self) -> Option<Id<T>> {
        self.iter().next_back()
    }

    /// The last node and those before it.
    pub fn split_last(self) -> Option<(Id<T>, Self)> {
        Some((self.last()?, Self { end: self.end - 1, ..self }))
    }
}

/// The ids of a [`List`].
pub struct Ids<T>(Range<u32>, PhantomData<fn() -> T>);

impl<T> Iterator for Ids<T> {
    type Item = Id<T>;

    #[inline]
    fn next(&mut self) -> Option<Id<T>> {
        self.0.next().map(Id::new)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Id<T>> {
        self.0.nth(n).map(Id::new)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl<T> DoubleEndedIterator for Ids<T> {
    #[inline]
    fn next_back(&mut self) -> Option<Id<T>> {
        self.0.next_back().map(Id::new)
    }
}

impl<T> ExactSizeIterator for Ids<T> {}

impl<T> IntoIterator for List<T> {
    type Item = Id<T>;
    type IntoIter = Ids<T>;

    #[inline]
    fn into_iter(self) -> Ids<T> {
        self.iter()
    }
}

impl Tree {
    #[inline]
    pub fn add<T: Node>(&mut self, node: T) -> Id<T> {
        let arena = T::arena_mut(self);
        arena.push(node);
        Id::new(arena.len() as u32 - 1)
    }

    /// Takes back the node that was added last, so that it can go into a list.
    #[inline]
    pub(crate) fn take_last<T: Node>(&mut self, id: Id<T>) -> T {
        debug_assert_eq!(id.index() + 1, self.count::<T>());
        T::arena_mut(self).pop().expect("the node has been added")
    }

    #[inline]
    pub fn add_list<T: Node>(&mut self, nodes: &[T]) -> List<T> {
        let arena = T::arena_mut(self);
        let start = arena.len() as u32;
        arena.extend_from_slice(nodes);
        List { start, end: arena.len() as u32, node: PhantomData }
    }

    /// How many nodes of a kind there are: every [`Id::index`] is less.
    pub fn count<T: Node>(&self) -> usize {
        T::arena(self).len()
    }

    /// Every node of a kind, each after the nodes in it.
    pub fn all<T: Node>(&self) -> List<T> {
        List { start: 0, end: self.count::<T>() as u32, node: PhantomData }
    }

    /// Makes room for more nodes of a kind.
    pub fn reserve<T: Node>(&mut self, additional: usize) {
        T::arena_mut(self).reserve(additional);
    }
}

impl<T: Node> Index<Id<T>> for Tree {
    type Output = T;

    #[inline]
    fn index(&self, id: Id<T>) -> &T {
        &T::arena(self)[id.index()]
    }
}

impl<T: Node> IndexMut<Id<T>> for Tree {
    #[inline]
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut T::arena_mut(self)[id.index()]
    }
}

impl<T: Node> Index<List<T>> for Tree {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::arena(self)[list.start as usize..list.end as usize]
    }
}

// Deriving these would demand the same traits of `T`.
macro_rules! handle_traits {
    ($handle:ident, |$this:ident| $key:expr) => {
        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $handle<T> {}

        impl<T> PartialEq for $handle<T> {
            fn eq(&self, other: &Self) -> bool {
                let key = |$this: &Self| $key;
                key(self) == key(other)
            }
        }

        impl<T> Eq for $handle<T> {}

        impl<T> std::hash::Hash for $handle<T> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                let $this = self;
                $key.hash(state);
            }
        }

        impl<T> fmt::Debug for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let $this = self;
                write!(f, "#{:?}", $key)
            }
        }
    };
}

handle_traits!(Id, |id| id.index());
handle_traits!(List, |list| list.start..list.end);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> From<Id<T>> for List<T> {
    fn from(id: Id<T>) -> Self {
        Self { start: id.0.get() - 1, end: id.0.get(), node: PhantomData }
    }
}
