use std::io::{self, Write};

use serde_json::{Value, json};

use crate::engine::json::{fields, plain_text};
use crate::envs::registry::{Handle, Registry};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object, with every schema
    #[arg(long)]
    json: bool,
}

pub fn run(registry: &Registry, arguments: &Arguments, output: &mut impl Write) -> io::Result<()> {
    if arguments.json {
        let environments: Vec<Value> = registry.iter().map(as_json).collect();
        return writeln!(output, "{}", json!({"environments": environments}));
    }
    for env in registry.iter() {
        let names = env.policies.iter().map(|policy| policy.name.as_str());
        let names = names.chain(fields(&env.schemas().options).map(|option| option.name));
        let width = names.map(str::len).max().unwrap_or(0);
        writeln!(output, "{}: {}\n  policies", env.id(), env.summary())?;
        for policy in &env.policies {
            writeln!(output, "{}", format!("    {:<width$}  {}", policy.name, policy.summary).trim_end())?;
        }
        writeln!(output, "  options")?;
        for option in fields(&env.schemas().options) {
            let default = option.default().map(|value| format!(" (default: {})", plain_text(value)));
            writeln!(output, "    {:<width$}  {}{}", option.name, option.description(), default.unwrap_or_default())?;
        }
        writeln!(output)?;
    }
    Ok(())
}

fn as_json(env: &Handle) -> Value {
    let schemas = env.schemas();
    json!({
        "id": env.id(),
        "title": env.title(),
        "summary": env.summary(),
        "policies": env.policies.iter().map(|policy| policy.name.as_str()).collect::<Value>(),
        "options": fields(&schemas.options).map(|option| (option.name, option.default().cloned())).collect::<Value>(),
        "schemas": schemas,
    })
}
