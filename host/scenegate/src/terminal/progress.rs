use indicatif::ProgressStyle;
use scenegate_gate::Progress;

/// Appears on stderr with a tool's first progress line, if that is a terminal, and goes when dropped.
#[derive(Default)]
pub struct ProgressBar(Option<indicatif::ProgressBar>);

impl ProgressBar {
    pub fn show(&mut self, progress: &Progress) {
        // Also without a terminal, where a silent wait would look like a hang.
        if progress.approval.is_some() {
            return super::complain(&progress.text);
        }
        let bar = self.0.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}");
            indicatif::ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        if let (Some(done), Some(total)) = (progress.done, progress.total) {
            bar.set_length(total);
            bar.set_position(done);
        }
        bar.set_message(super::inert(&progress.text));
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        self.0.iter().for_each(indicatif::ProgressBar::finish_and_clear);
    }
}
