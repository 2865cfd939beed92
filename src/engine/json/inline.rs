//! Rewrites someone else's schema into the plain form that ours have, so that checkers and forms need follow no `$ref`.

use serde_json::Value;

use super::Object;
use super::check::required;

/// Beyond either of these a schema takes any value, since a type may contain itself.
const DEEPEST: usize = 16;
const MOST_PARTS: usize = 20_000;

/// References are written in place, `const` becomes an `enum`, and `oneOf` becomes `anyOf`. It is always an object.
pub fn inlined(schema: &Value) -> Value {
    inlined_within(schema, schema)
}

/// As [`inlined`], for a schema whose references lead into `document`.
pub fn inlined_within(schema: &Value, document: &Value) -> Value {
    inline(schema, document, 0, &mut 0).into()
}

fn inline(schema: &Value, root: &Value, depth: usize, parts: &mut usize) -> Object {
    *parts += 1;
    let (mut plain, Some(members)) =
        (Object::new(), schema.as_object().filter(|_| depth < DEEPEST && *parts < MOST_PARTS))
    else {
        return Object::new();
    };
    let mut inner = |schema: &Value| inline(schema, root, depth + 1, parts);
    let referred = schema["$ref"].as_str().and_then(|path| root.pointer(path.strip_prefix('#')?));
    for base in referred.into_iter().chain(schema["allOf"].as_array().into_iter().flatten()) {
        plain.extend(inner(base));
    }
    for (keyword, value) in members {
        let (keyword, value) = match (keyword.as_str(), value) {
            ("$ref" | "$defs" | "definitions" | "allOf", _) => continue,
            ("const", _) => ("enum", vec![value.clone()].into()),
            ("anyOf" | "oneOf", Value::Array(branches)) => ("anyOf", branches.iter().map(&mut inner).collect()),
            ("prefixItems", Value::Array(items)) => ("prefixItems", items.iter().map(&mut inner).collect()),
            ("properties", Value::Object(own)) => {
                ("properties", own.iter().map(|(name, own)| (name, inner(own))).collect())
            }
            (keyword @ ("items" | "additionalProperties"), Value::Object(_)) => (keyword, inner(value).into()),
            (keyword, _) => (keyword, value.clone()),
        };
        plain.insert(keyword.into(), value);
    }
    // A union's tag must be sent even where it has a default.
    if let (Some(tag), Some(Value::Array(branches))) =
        (schema["discriminator"]["propertyName"].as_str(), plain.get_mut("anyOf"))
    {
        for branch in branches {
            let others = required(branch).filter(|name| *name != tag);
            branch["required"] = [tag].into_iter().chain(others).collect();
        }
    }
    plain
}
