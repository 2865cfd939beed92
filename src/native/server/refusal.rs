use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::backend::openenv::{Code, Fault};

/// An HTTP error in FastAPI's shape: `detail` is text, or a list of what is invalid.
pub struct Refusal {
    status: StatusCode,
    detail: Value,
}

impl Refusal {
    pub fn new(status: StatusCode, cause: impl ToString) -> Self {
        Self { status, detail: cause.to_string().into() }
    }

    pub fn not_found(cause: impl ToString) -> Self {
        Self::new(StatusCode::NOT_FOUND, cause)
    }
}

impl From<Fault> for Refusal {
    fn from(fault: Fault) -> Self {
        let invalid = |detail| Self { status: StatusCode::UNPROCESSABLE_ENTITY, detail };
        match fault.code {
            Code::Validation => invalid(fault.issues.into()),
            Code::InvalidJson => {
                invalid(json!([{"type": "json_invalid", "loc": ["body"], "msg": fault.message, "input": null}]))
            }
            Code::Failure => Self::new(StatusCode::INTERNAL_SERVER_ERROR, fault.message),
            Code::NoMemory => Self::new(StatusCode::SERVICE_UNAVAILABLE, fault.message),
            _ => Self::new(StatusCode::CONFLICT, fault.message),
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(json!({"detail": self.detail}))).into_response()
    }
}
