//! How the format's structs are declared and laid out in a file.

use ron::extensions::Extensions;
use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::ser::Error as _;
use serde::{Serialize, Serializer};

/// Declares a struct of the format. An optional field is left out of a saved file while it has its default, which
/// is written here once. `new` takes the required fields. serde does not see the `unsaved` ones.
macro_rules! record {
    (
        $(#[$meta:meta])*
        $name:ident { $($(#[$required_meta:meta])* $required:ident: $required_type:ty,)* }
        optional { $($(#[$field_meta:meta])* $field:ident: $field_type:ty = $default:expr,)* }
        $(unsaved { $($(#[$unsaved_meta:meta])* $unsaved:ident: $unsaved_type:ty,)* })?
    ) => {
        pastey::paste! {
            $(#[$meta])*
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            #[serde(deny_unknown_fields)]
            pub struct $name {
                $($(#[$required_meta])* pub $required: $required_type,)*
                $(
                    $(#[$field_meta])*
                    #[serde(default = "" $name "::default_" $field)]
                    #[serde(skip_serializing_if = "" $name "::is_default_" $field)]
                    pub $field: $field_type,
                )*
                $($($(#[$unsaved_meta])* #[serde(skip)] pub $unsaved: $unsaved_type,)*)?
            }

            #[cfg(test)]
            inventory::submit!($crate::scene::record::FieldNames(&[$(stringify!($required),)* $(stringify!($field),)*]));

            impl $name {
                pub fn new($($required: $required_type),*) -> Self {
                    Self { $($required,)* $($field: $default,)* $($($unsaved: Default::default(),)*)? }
                }
                $(
                    fn [<default_ $field>]() -> $field_type {
                        $default
                    }

                    fn [<is_default_ $field>](value: &$field_type) -> bool {
                        *value == Self::[<default_ $field>]()
                    }
                )*
            }
        }
    };
}
pub(super) use record;

#[cfg(test)]
pub struct FieldNames(pub &'static [&'static str]);
#[cfg(test)]
inventory::collect!(FieldNames);

pub(super) const EXTENSIONS: Extensions = Extensions::IMPLICIT_SOME.union(Extensions::UNWRAP_VARIANT_NEWTYPES);

pub(super) fn one_line<T: Serialize, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    compact(value).map_err(S::Error::custom)?.serialize(serializer)
}

/// Keeps a change to one item, such as a moved anchor, a one-line diff.
pub(super) fn line_each<'a, L, T, S>(list: &'a L, serializer: S) -> Result<S::Ok, S::Error>
where
    &'a L: IntoIterator<Item = &'a T>,
    T: Serialize + 'a,
    S: Serializer,
{
    list.into_iter().map(compact).collect::<ron::Result<Vec<_>>>().map_err(S::Error::custom)?.serialize(serializer)
}

fn compact<T: Serialize>(value: &T) -> ron::Result<Box<RawValue>> {
    let layout = PrettyConfig::new().compact_structs(true).compact_arrays(true).compact_maps(true);
    let text = ron::Options::default().with_default_extension(EXTENSIONS).to_string_pretty(value, layout)?;
    Ok(RawValue::from_boxed_ron(text.into())?)
}
