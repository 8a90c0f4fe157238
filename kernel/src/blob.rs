//! Large immutable values, addressed by the hash of their content.
//!
//! Rows hold only a blob's address. The store is outside the state hash and is never rewound:
//! an address means the same bytes at any time, so it cannot matter when or by whom one was put.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock, RwLockWriteGuard};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A blob's address: the first 128 bits of the BLAKE3 hash of its stored bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlobId(pub [u8; 16]);

impl BlobId {
    fn of(hash: blake3::Hash) -> Self {
        Self(hash.as_bytes().as_chunks().0[0])
    }
}

impl fmt::Display for BlobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl fmt::Debug for BlobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{self}")
    }
}

impl Serialize for BlobId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for BlobId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let hex = String::deserialize(deserializer)?;
        let bits = u128::from_str_radix(&hex, 16).map_err(serde::de::Error::custom)?;
        Ok(Self(bits.to_be_bytes()))
    }
}

/// A value that can be kept in a [`Blobs`] store.
pub trait Blob: Any + Send + Sync + Sized {
    /// A short name for this type and the version of its encoding, such as `mesh/1`.
    const KIND: &'static str;

    /// Appends this value's bytes. Equal values must give equal bytes.
    fn encode(&self, bytes: &mut Vec<u8>);

    /// Shows `take` the same bytes, in any pieces. A large value can spare its address a copy of them.
    fn encode_in_pieces(&self, take: &mut dyn FnMut(&[u8])) {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        take(&bytes);
    }

    /// Reads what [`Self::encode`] wrote. The bytes may come from a stranger's file.
    fn decode(bytes: &[u8]) -> Result<Self, String>;

    /// The other blobs that this one needs.
    fn references(&self) -> Vec<BlobId> {
        Vec::new()
    }
}

/// Why a blob could not be had.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BlobError {
    /// Neither the store nor its source has it.
    #[error("blob {0} is missing")]
    Missing(BlobId),
    /// It is there, but is not what was asked for.
    #[error("blob {id} cannot be read: {cause}")]
    Unreadable {
        /// Its address.
        id: BlobId,
        /// What is wrong with it.
        cause: String,
    },
}

/// Somewhere to fetch blobs that are not in memory, such as a recording.
pub trait BlobSource: Send + Sync {
    /// A blob's [stored bytes](StoredBlob::to_bytes).
    fn fetch(&self, id: BlobId) -> Result<Vec<u8>, BlobError>;
}

trait AnyBlob: Any + Send + Sync {
    fn kind(&self) -> &str;
    fn references(&self) -> Vec<BlobId>;
    fn to_bytes(&self) -> Vec<u8>;
}

impl<B: Blob> AnyBlob for B {
    fn kind(&self) -> &str {
        B::KIND
    }

    fn references(&self) -> Vec<BlobId> {
        Blob::references(self)
    }

    fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Envelope::start_of(self);
        self.encode(&mut bytes);
        bytes
    }
}

/// The parts of a blob's stored bytes.
struct Envelope<'a> {
    kind: &'a [u8],
    references: &'a [[u8; 16]],
    payload: &'a [u8],
}

impl<'a> Envelope<'a> {
    /// All that comes before the payload.
    fn start_of<B: Blob>(blob: &B) -> Vec<u8> {
        let (mut bytes, references) = ([B::KIND.as_bytes(), &[0]].concat(), blob.references());
        bytes.extend((references.len() as u32).to_le_bytes());
        bytes.extend(references.iter().flat_map(|id| id.0));
        bytes
    }

    fn open(bytes: &'a [u8]) -> Option<Self> {
        let (kind, rest) = bytes.split_at(bytes.iter().position(|&byte| byte == 0)?);
        let (count, rest) = rest[1..].split_first_chunk()?;
        let length = usize::try_from(u32::from_le_bytes(*count)).ok()?.checked_mul(16)?;
        let (references, payload) = rest.split_at_checked(length)?;
        Some(Self { kind, references: references.as_chunks().0, payload })
    }
}

/// A blob that has been fetched but not decoded.
struct Fetched(Vec<u8>);

impl AnyBlob for Fetched {
    fn kind(&self) -> &str {
        Envelope::open(&self.0)
            .and_then(|envelope| str::from_utf8(envelope.kind).ok())
            .unwrap_or_default()
    }

    fn references(&self) -> Vec<BlobId> {
        let references = Envelope::open(&self.0).map_or(&[][..], |envelope| envelope.references);
        references.iter().copied().map(BlobId).collect()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.clone()
    }
}

/// A blob of any type, for code that only stores or sends it.
#[derive(Clone)]
pub struct StoredBlob(Arc<dyn AnyBlob>);

impl StoredBlob {
    /// Its [`Blob::KIND`].
    pub fn kind(&self) -> &str {
        self.0.kind()
    }

    /// The other blobs that this one needs.
    pub fn references(&self) -> Vec<BlobId> {
        self.0.references()
    }

    /// Its kind and a zero byte, a 32-bit count of references, those, and its own encoding.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }
}

/// A blob in memory.
#[derive(Clone)]
struct Held {
    value: StoredBlob,
    /// What its address is the hash of, if another version wrote that and this one would not.
    original: Option<StoredBlob>,
    /// Whether the store's source can give it again.
    is_fetched: bool,
}

/// When this much has been fetched, all of it is let go.
const MAX_FETCHED_BYTES: usize = 1 << 30;

/// A store of blobs. Clones are handles to the same store.
#[derive(Clone, Default)]
pub struct Blobs {
    held: Arc<RwLock<BTreeMap<BlobId, Held>>>,
    source: Option<Arc<dyn BlobSource>>,
    fetched_bytes: Arc<AtomicUsize>,
    /// The store that this is a layer over.
    under: Option<Arc<Blobs>>,
}

impl Blobs {
    /// An empty store that fetches what it lacks from `source`.
    pub fn backed_by(source: Arc<dyn BlobSource>) -> Self {
        Self { source: Some(source), ..Self::default() }
    }

    /// An empty store that reads through to this one. What is put in it, or freed from it, leaves
    /// this one alone.
    pub fn layer(&self) -> Self {
        Self { under: Some(Arc::new(self.clone())), ..Self::default() }
    }

    /// Stores a blob, unless an equal one is there, and gives its address.
    pub fn put<B: Blob>(&self, blob: B) -> BlobId {
        let mut hasher = blake3::Hasher::new();
        hasher.update(&Envelope::start_of(&blob));
        blob.encode_in_pieces(&mut |piece| _ = hasher.update(piece));
        let id = BlobId::of(hasher.finalize());
        self.held_mut().entry(id).or_insert(Held {
            value: StoredBlob(Arc::new(blob)),
            original: None,
            is_fetched: false,
        });
        id
    }

    /// The blob at this address.
    pub fn get<B: Blob>(&self, id: BlobId) -> Result<Arc<B>, BlobError> {
        if let Some(under) = self.under.as_ref().filter(|_| self.own(id).is_none()) {
            return under.get(id);
        }

        let unreadable = |cause| BlobError::Unreadable { id, cause };
        let wrong_kind = || unreadable(format!("it is not a {}", B::KIND));
        let stored = self.own(id).map_or_else(|| self.stored(id), |held| Ok(held.value))?;
        let stored: Arc<dyn Any + Send + Sync> = stored.0;
        let fetched = match stored.downcast::<B>() {
            Ok(blob) => return Ok(blob),
            Err(other) => other.downcast::<Fetched>().map_err(|_| wrong_kind())?,
        };
        let envelope = Envelope::open(&fetched.0).filter(|e| e.kind == B::KIND.as_bytes());
        let blob = B::decode(envelope.ok_or_else(wrong_kind)?.payload).map_err(unreadable)?;
        let (is_rewritten, blob) = (AnyBlob::to_bytes(&blob) != fetched.0, Arc::new(blob));
        let (size, mut held) = (fetched.0.len(), self.held_mut());
        if self.fetched_bytes.fetch_add(size, Relaxed) + size > MAX_FETCHED_BYTES {
            held.retain(|_, held| !held.is_fetched);
            self.fetched_bytes.store(size, Relaxed);
        }
        let original = is_rewritten.then(|| StoredBlob(fetched));
        held.entry(id).or_insert(Held {
            value: StoredBlob(blob.clone()),
            original,
            is_fetched: true,
        });
        Ok(blob)
    }

    /// The blob at this address, whatever its type.
    pub fn stored(&self, id: BlobId) -> Result<StoredBlob, BlobError> {
        if let Some(Held { value, original, .. }) = self.own(id) {
            return Ok(original.unwrap_or(value));
        }
        if let Some(under) = &self.under {
            return under.stored(id);
        }
        let bytes = self.source.as_ref().ok_or(BlobError::Missing(id))?.fetch(id)?;
        if BlobId::of(blake3::hash(&bytes)) != id {
            let cause = "its content does not match its address".to_owned();
            return Err(BlobError::Unreadable { id, cause });
        }
        Ok(StoredBlob(Arc::new(Fetched(bytes))))
    }

    /// The addresses of the blobs that are in memory, without those of a store under this one.
    pub fn ids(&self) -> BTreeSet<BlobId> {
        self.held.read().unwrap_or_else(PoisonError::into_inner).keys().copied().collect()
    }

    /// Frees every blob that is not one of `roots`, or needed by one.
    pub fn retain(&self, roots: impl IntoIterator<Item = BlobId>) {
        let (mut pending, mut needed) = (Vec::from_iter(roots), BTreeSet::new());
        while let Some(id) = pending.pop() {
            if needed.insert(id) {
                pending.extend(self.own(id).into_iter().flat_map(|held| held.value.references()));
            }
        }
        self.held_mut().retain(|id, _| needed.contains(id));
    }

    fn own(&self, id: BlobId) -> Option<Held> {
        self.held.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned()
    }

    fn held_mut(&self) -> RwLockWriteGuard<'_, BTreeMap<BlobId, Held>> {
        self.held.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Blobs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.ids()).finish()
    }
}
