use scenegate_gate::Code;

/// How the process ends. The numbers are a contract.
#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Refused = 3,
    NoAnswer = 4,
}

impl From<Code> for Exit {
    fn from(code: Code) -> Self {
        match code {
            Code::ToolFailed | Code::LimitExceeded => Self::Failed,
            Code::InvalidArguments => Self::Usage,
            Code::Refused => Self::Refused,
            Code::NoEditor
            | Code::AmbiguousEditor
            | Code::NeedsLiveEditor
            | Code::Timeout
            | Code::OutcomeUnknown
            | Code::Busy => Self::NoAnswer,
        }
    }
}
