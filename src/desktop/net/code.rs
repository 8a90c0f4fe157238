//! The join code.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;

/// All that a client needs, written `ADDRESS/FINGERPRINT/SECRET`.
#[derive(Clone, Debug)]
pub(crate) struct Code {
    /// A host's name or address, and a port.
    pub address: String,
    /// The BLAKE3 hash of the host's certificate.
    pub fingerprint: [u8; 32],
    pub secret: [u8; 16],
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}/{}/{}",
            self.address,
            BASE64.encode(self.fingerprint),
            BASE64.encode(self.secret)
        )
    }
}

impl FromStr for Code {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fn part<const N: usize>(text: &str, what: &str) -> Result<[u8; N], String> {
            BASE64
                .decode(text)
                .ok()
                .and_then(|bytes| bytes.try_into().ok())
                .ok_or_else(|| format!("its {what} is damaged; was all of it copied?"))
        }
        let [address, fingerprint, secret] = Vec::from_iter(text.trim().split('/'))[..] else {
            return Err(
                "a join code is ADDRESS/FINGERPRINT/SECRET, as `tintype host` prints it".into()
            );
        };
        Ok(Self {
            address: address.into(),
            fingerprint: part(fingerprint, "fingerprint")?,
            secret: part(secret, "secret")?,
        })
    }
}
