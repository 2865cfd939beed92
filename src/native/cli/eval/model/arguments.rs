//! The flags of `eval --model`, and the variables that stand in for them.

use std::path::PathBuf;
use std::{env, io};

use super::hackathon::HackathonLog;
use super::results_file::Destination;
use crate::engine::json::Object;
use crate::engine::{Error, listed};
use crate::envs::registry::Handle;
use crate::lab::llm::{Client, Endpoint, HUGGING_FACE, OPENAI, PRESETS, Patience, Settings, read_sampling};
use crate::native::cli::files;
use crate::native::cli::remote::read_seconds;

/// The most of a model's name that goes into a file's.
const LONGEST_NAME_BYTES: usize = 100;

#[derive(clap::Args)]
#[group(id = "language_model", multiple = true, conflicts_with_all = ["threads", "records"])]
#[command(next_help_heading = "A language model")]
pub struct ModelArguments {
    /// The model's name at the endpoint. With any other of these flags, $MODEL_NAME stands in for it
    #[arg(short = 'm', long)]
    model: Option<String>,
    /// An OpenAI-compatible endpoint, or one of ollama, llama.cpp, vllm, huggingface, openai. Else $API_BASE_URL
    #[arg(short = 'b', long, value_name = "URL")]
    api_base_url: Option<String>,
    /// The name of the variable that holds the key. Else $HF_TOKEN, $OPENAI_API_KEY or $API_KEY, each at its own endpoint only
    #[arg(short = 'k', long, value_name = "VARIABLE")]
    api_key_var: Option<String>,
    /// Tries at each episode
    #[arg(short = 'r', long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    pub rollouts_per_example: u64,
    /// Rollouts at a time
    #[arg(short = 'c', long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=512))]
    pub max_concurrent: u16,
    /// Added to each request, as a JSON object such as '{"temperature": 0, "max_tokens": 512}'
    #[arg(short = 'S', long, value_name = "JSON", value_parser = read_sampling)]
    sampling_args: Option<Object>,
    /// Take the system prompt from this file
    #[arg(long, value_name = "FILE")]
    system_prompt: Option<PathBuf>,
    /// Accept a move written as text where the rules ask for exactly one tool call, for endpoints that drop tools
    #[arg(long)]
    accept_text_moves: bool,
    /// The file to which each rollout is written as it ends, in JSON Lines: ENV-MODEL.jsonl if left out
    #[arg(short = 's', long, value_name = "FILE")]
    save_results: Option<Option<PathBuf>>,
    /// Write no results file
    #[arg(long, conflicts_with_all = ["save_results", "resume"])]
    no_save: bool,
    /// Fields of the final state, or metrics, to add to each saved rollout, such as turn_count,total_reward
    #[arg(short = 'C', long, value_name = "NAMES", value_delimiter = ',', value_parser = |name: &str| Ok::<_, Error>(name.trim().to_owned()))]
    pub state_columns: Vec<String>,
    /// On a terminal, show the table of scores as it changes
    #[arg(short = 'u', long)]
    pub tui: bool,
    /// Go on with a results file: play what it lacks, and what failed
    #[arg(long, value_name = "FILE")]
    resume: Option<Option<PathBuf>>,
    /// hackathon prints [START], [STEP] and [END] lines, and the table on standard error
    #[arg(long, value_name = "FORMAT", value_parser = ["hackathon"], conflicts_with = "json")]
    log_format: Option<String>,
    /// Keep each [END] line's score from 0.001 to 0.999, as the hackathon's validator demands
    #[arg(long, requires = "log_format")]
    clamp_score: bool,
    /// The most further tries of a request that failed: as many as --retry-time allows if left out
    #[arg(long, value_name = "N")]
    max_retries: Option<u32>,
    /// How long a request that fails is tried again
    #[arg(long, value_name = "SECONDS", default_value_t = Patience::USUAL.retry_seconds, value_parser = read_seconds)]
    retry_time: f64,
    /// The time that one request may take
    #[arg(long, value_name = "SECONDS", default_value_t = Patience::USUAL.timeout_seconds, value_parser = read_seconds)]
    timeout: f64,
}

/// The value of an environment variable. An empty one counts as unset.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.trim().is_empty())
}

impl ModelArguments {
    pub fn name(&self) -> Option<String> {
        self.model.clone().or_else(|| variable("MODEL_NAME")).map(|name| name.trim().into())
    }

    pub fn hackathon_log(&self) -> Option<HackathonLog> {
        self.log_format.as_ref().map(|_| HackathonLog { clamps_score: self.clamp_score })
    }

    /// A run may cost money, so it is saved unless the user says otherwise.
    pub fn destination(&self, env: &Handle, model: &str) -> Option<Destination> {
        let plain = model.replace(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '-'), "_");
        let stem = format!("{}-{}", env.file_name(), &plain[..plain.floor_char_boundary(LONGEST_NAME_BYTES)]);
        let numbered = |number| {
            PathBuf::from(if number == 1 { format!("{stem}.jsonl") } else { format!("{stem}-{number}.jsonl") })
        };
        let first_free = (1..).find(|&number| !numbered(number).exists())?;
        let is_resumed = self.resume.is_some();
        let usual = || numbered(if is_resumed { 1.max(first_free - 1) } else { first_free });
        let path = self.resume.iter().chain(&self.save_results).flatten().next().cloned().unwrap_or_else(usual);
        (!self.no_save).then_some(Destination {
            path,
            is_resumed,
            is_asked_for: is_resumed || self.save_results.is_some(),
        })
    }

    pub fn client(&self) -> io::Result<Client> {
        if let (Some(Some(resumed)), Some(Some(saved))) = (&self.resume, &self.save_results)
            && resumed != saved
        {
            return Err(io::Error::other("--resume and --save-results name different files; a run has one"));
        }
        let model = self.name().filter(|name| !name.is_empty());
        let settings = Settings {
            model: model.ok_or_else(|| io::Error::other("name the model with --model or MODEL_NAME"))?,
            sampling_args: self.sampling_args.clone().unwrap_or_default(),
            system_prompt: self.read_system_prompt()?,
            accept_text_moves: self.accept_text_moves,
        };
        let patience =
            Patience { retries: self.max_retries, retry_seconds: self.retry_time, timeout_seconds: self.timeout };
        let endpoint = endpoint(self.api_base_url.as_deref(), self.api_key_var.as_deref(), &variable);
        Ok(Client::new(endpoint?, settings, patience))
    }

    fn read_system_prompt(&self) -> io::Result<Option<String>> {
        let Some(path) = &self.system_prompt else { return Ok(None) };
        match files::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n").trim_start_matches('\u{feff}').trim() {
            "" => Err(files::refusal(path, Error::new("it is empty"))),
            text => Ok(Some(text.into())),
        }
    }
}

/// Chooses the endpoint and its key. A key goes only where it is meant for: the one that `key_variable` names to this
/// endpoint, `OPENAI_API_KEY` to OpenAI, `HF_TOKEN` to Hugging Face or to `API_BASE_URL`, and `API_KEY` to
/// `API_BASE_URL`.
fn endpoint(
    url: Option<&str>,
    key_variable: Option<&str>,
    variable: &dyn Fn(&str) -> Option<String>,
) -> Result<Endpoint, Error> {
    let at = |url: &str| Endpoint::new(PRESETS.iter().find(|preset| preset.id == url).map_or(url, |preset| preset.url));
    let implied = || {
        let keys = [("HF_TOKEN", HUGGING_FACE.url), ("OPENAI_API_KEY", OPENAI.url)];
        let is_given = |name| key_variable.is_none_or(|named| named == name) && variable(name).is_some();
        keys.into_iter().find(|(name, _)| is_given(*name)).map(|(_, url)| url.to_owned())
    };
    let url = url.map(String::from).or_else(|| variable("API_BASE_URL")).or_else(implied).ok_or_else(|| {
        let presets = listed(PRESETS.iter().map(|preset| preset.id));
        Error::new(format!("name the endpoint with --api-base-url or API_BASE_URL: an address, or one of {presets}"))
    })?;
    let endpoint = at(&url)?;
    let is_at = |url: &str| at(url).is_ok_and(|other| other.origin == endpoint.origin);
    let is_hugging_face = [".huggingface.co", ".endpoints.huggingface.cloud"]
        .iter()
        .any(|domain| endpoint.is_secure && endpoint.host.ends_with(domain));
    let is_base_url = variable("API_BASE_URL").is_some_and(|url| is_at(&url));
    let usual_keys =
        [("OPENAI_API_KEY", is_at(OPENAI.url)), ("HF_TOKEN", is_hugging_face || is_base_url), ("API_KEY", is_base_url)];
    let key = match key_variable {
        Some(name) => Some(variable(name).ok_or_else(|| unset(name))?),
        None => usual_keys.into_iter().find_map(|(name, is_meant)| variable(name).filter(|_| is_meant)),
    };
    endpoint.with_key(&key.unwrap_or_default())
}

/// The error for an unset key variable. Text that does not look like a name may be the key itself, so it is not quoted.
fn unset(name: &str) -> Error {
    Error::new(if name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_') {
        format!("the variable {name} is not set")
    } else {
        "--api-key-var takes the name of a variable that is set, not the key itself".into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chosen address and key, as one string.
    fn chosen(url: Option<&str>, key_variable: Option<&str>, variables: &[(&str, &str)]) -> Result<String, Error> {
        let variable = |name: &str| variables.iter().find(|known| known.0 == name).map(|known| known.1.to_owned());
        let endpoint = endpoint(url, key_variable, &variable)?;
        Ok(format!("{} {}", endpoint.address(), endpoint.key().unwrap_or("no key")))
    }

    #[test]
    fn a_key_goes_only_to_its_own_endpoint() {
        let both = [("HF_TOKEN", "hf"), ("OPENAI_API_KEY", "sk")];
        let paired = [("HF_TOKEN", "hf"), ("API_BASE_URL", "https://proxy.example/v1")];
        let hackathon = [("API_KEY", "any"), ("API_BASE_URL", "https://proxy.example/v1")];
        for (url, key_variable, variables, expected) in [
            (None, None, hackathon, "https://proxy.example/v1 any"),
            (Some("openai"), None, hackathon, "https://api.openai.com/v1 no key"),
            (None, None, both, "https://router.huggingface.co/v1 hf"),
            (None, Some("OPENAI_API_KEY"), both, "https://api.openai.com/v1 sk"),
            (Some("openai"), None, both, "https://api.openai.com/v1 sk"),
            (
                Some("https://x.endpoints.huggingface.cloud/v1"),
                None,
                both,
                "https://x.endpoints.huggingface.cloud/v1 hf",
            ),
            (Some("ollama"), None, both, "http://localhost:11434/v1 no key"),
            (Some("http://router.huggingface.co/v1"), None, both, "http://router.huggingface.co/v1 no key"),
            (Some("https://huggingface.co.example/v1"), None, both, "https://huggingface.co.example/v1 no key"),
            (Some("https://nothuggingface.co/v1"), None, both, "https://nothuggingface.co/v1 no key"),
            (None, None, paired, "https://proxy.example/v1 hf"),
            (Some("https://proxy.example:8443/v1"), None, paired, "https://proxy.example:8443/v1 no key"),
            (Some("vllm"), Some("HF_TOKEN"), paired, "http://localhost:8000/v1 hf"),
        ] {
            assert_eq!(chosen(url, key_variable, &variables).unwrap(), expected);
        }
        let unknown_key = chosen(None, Some("MY_KEY"), &[("MY_KEY", "mine"), ("HF_TOKEN", "hf")]);
        assert!(unknown_key.unwrap_err().to_string().contains("name the endpoint"));
    }

    #[test]
    fn a_key_given_in_place_of_a_name_is_not_repeated() {
        let refusal = |name| chosen(Some("vllm"), Some(name), &[]).unwrap_err().to_string();
        assert_eq!(refusal("MY_KEY"), "the variable MY_KEY is not set");
        assert!(!refusal("sk-abc123").contains("abc123"));
    }
}
