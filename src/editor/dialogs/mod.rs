//! Questions that must be answered before work goes on.

mod answer;
mod dialog;
mod export;
mod file_prompt;
mod import;

pub use self::dialog::{Answer, Dialog};
pub use self::export::ExportChoice;
pub use self::file_prompt::FilePrompt;
pub use self::import::{Import, ImportPrompt};
