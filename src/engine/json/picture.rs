use serde_json::Value;

/// How each kind of image starts, in base64. SVG is left out, since it is markup.
const IMAGE_STARTS: [(&str, &str); 4] =
    [("iVBORw0KGgo", "png"), ("/9j/", "jpeg"), ("R0lGOD", "gif"), ("UklGR", "webp")];

/// The `data:` address of a picture that is given in base64, bare or as such an address.
pub fn encoded_picture(value: &Value) -> Option<String> {
    let text = value.as_str()?;
    let data =
        text.strip_prefix("data:image/").and_then(|rest| rest.split_once(";base64,")).map_or(text, |(_, data)| data);
    let (_, kind) = IMAGE_STARTS.into_iter().find(|(start, _)| data.starts_with(start))?;
    let is_base64 =
        data.len() > 40 && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte));
    is_base64.then(|| format!("data:image/{kind};base64,{data}"))
}
