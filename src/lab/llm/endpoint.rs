//! Where requests go, and the key that belongs there.

use std::net::IpAddr;

use http::Uri;

use crate::engine::Error;

pub struct Preset {
    /// The preset's name on the command line.
    pub id: &'static str,
    pub title: &'static str,
    pub url: &'static str,
    pub example_model: &'static str,
}

pub const HUGGING_FACE: Preset = Preset {
    id: "huggingface",
    title: "Hugging Face",
    url: "https://router.huggingface.co/v1",
    example_model: "openai/gpt-oss-20b",
};
pub const OPENAI: Preset =
    Preset { id: "openai", title: "OpenAI", url: "https://api.openai.com/v1", example_model: "gpt-6-luna" };
pub const LLAMA_CPP: Preset =
    Preset { id: "llama.cpp", title: "llama.cpp", url: "http://localhost:9931/v1", example_model: "default" };
/// Where llama.cpp listened by default until the second half of 2026.
pub const OLDER_LLAMA_CPP_URL: &str = "http://localhost:8080/v1";
pub const PRESETS: [Preset; 5] = [
    Preset { id: "ollama", title: "Ollama", url: "http://localhost:11434/v1", example_model: "qwen3:4b" },
    LLAMA_CPP,
    Preset { id: "vllm", title: "vLLM", url: "http://localhost:8000/v1", example_model: "Qwen/Qwen3-4B" },
    HUGGING_FACE,
    OPENAI,
];

const CHAT_PATH: &str = "/chat/completions";
/// A shorter key, such as `none`, is a placeholder, and hiding it would garble ordinary words.
const SHORTEST_SECRET: usize = 8;

/// An address and its key. It does not implement `Debug`, so that the key cannot slip into a log.
#[derive(Clone, PartialEq)]
pub struct Endpoint {
    pub is_secure: bool,
    pub host: String,
    /// The scheme, the host and the port.
    pub origin: String,
    path: String,
    /// The query, with its `?`. It may hold a secret, so messages leave it out.
    query: String,
    key: Option<String>,
}

impl Endpoint {
    /// Errors do not quote `url`, in case a key was pasted there.
    pub fn new(url: &str) -> Result<Self, Error> {
        let malformed = || Error::new(format!("the endpoint must be an address such as {}", PRESETS[0].url));
        let uri: Uri = url.trim().parse().map_err(|_| malformed())?;
        let scheme = uri.scheme_str().filter(|scheme| ["http", "https"].contains(scheme)).ok_or_else(malformed)?;
        let authority = uri.authority().filter(|authority| !authority.host().is_empty()).ok_or_else(malformed)?;
        if authority.as_str().contains('@') {
            return Err(Error::new("the endpoint's address must not hold a name or password; give the key separately"));
        }
        let (is_secure, host) = (scheme == "https", authority.host().to_ascii_lowercase());
        let port = match authority.port_u16() {
            None if authority.as_str() != authority.host() => return Err(malformed()),
            Some(port) if port != if is_secure { 443 } else { 80 } => format!(":{port}"),
            _ => String::new(),
        };
        Ok(Self {
            is_secure,
            origin: format!("{scheme}://{host}{port}"),
            host,
            path: uri.path().trim_end_matches('/').trim_end_matches(CHAT_PATH).into(),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
            key: None,
        })
    }

    /// An empty key counts as no key.
    pub fn with_key(self, key: &str) -> Result<Self, Error> {
        let key = key.trim();
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::new("the key holds a space or an unusual character; copy it again"));
        }
        Ok(Self { key: (!key.is_empty()).then(|| key.into()), ..self })
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// The address without its query, which is safe to show in messages.
    pub fn address(&self) -> String {
        format!("{}{}", self.origin, self.path)
    }

    pub fn chat_url(&self) -> String {
        format!("{}{CHAT_PATH}{}", self.address(), self.query)
    }

    pub(super) fn models_url(&self) -> String {
        format!("{}/models{}", self.address(), self.query)
    }

    pub fn is_loopback(&self) -> bool {
        let address = self.host.trim_matches(['[', ']']).parse::<IpAddr>();
        self.host == "localhost" || address.is_ok_and(|address| address.is_loopback())
    }

    /// Whether the host is a private address or a `.local` name, which a browser may let an HTTPS page call.
    pub fn is_on_local_network(&self) -> bool {
        match self.host.trim_matches(['[', ']']).parse() {
            Ok(IpAddr::V4(address)) => address.is_private() || address.is_link_local(),
            Ok(IpAddr::V6(address)) => address.is_unique_local() || address.is_unicast_link_local(),
            Err(_) => self.host.ends_with(".local"),
        }
    }

    /// Hides the key and the query in `text`, since some endpoints quote them in their errors.
    pub(super) fn without_key(&self, text: String) -> String {
        let secrets =
            self.key().into_iter().chain([self.query.as_str()]).filter(|secret| secret.len() >= SHORTEST_SECRET);
        secrets.fold(text, |text, secret| text.replace(secret, "[key]").replace(&secret.replace('/', "\\/"), "[key]"))
    }
}
