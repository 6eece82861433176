//! Versions of the language.

/// The version that `-HV` selects. Later versions compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub enum LanguageVersion {
    V2016,
    V2017,
    V2018,
    #[default]
    V2021,
    V202x,
}

impl LanguageVersion {
    /// The value of `__HLSL_VERSION`.
    pub fn year(self) -> u32 {
        match self {
            Self::V2016 => 2016,
            Self::V2017 => 2017,
            Self::V2018 => 2018,
            Self::V2021 => 2021,
            Self::V202x => 2029,
        }
    }

    /// The version that `-HV` spells as `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "2016" => Some(Self::V2016),
            "2017" => Some(Self::V2017),
            "2018" => Some(Self::V2018),
            "2021" => Some(Self::V2021),
            "202x" => Some(Self::V202x),
            _ => None,
        }
    }
}
