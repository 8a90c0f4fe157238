//! What a package installs beside the program.

use clap::{Arg, Args, Command};
use clap_complete::Shell;
use tintype_services::geometry::Cutter;
use tintype_services::viewer::Tier;
use tintype_tools::output;

use crate::failure::{Failure, Outcome, Status};

#[derive(Args)]
pub(crate) struct Completions {
    /// The shell that it is for
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, program: Command) -> Outcome<Status> {
        // These have parsers of their own, for their messages.
        let with_choices = |flag: Arg| match flag.get_id().as_str() {
            "captures" => {
                flag.value_parser(Vec::from_iter(Tier::ALL.iter().map(|tier| tier.name())))
            }
            "cutter" => {
                flag.value_parser(Vec::from_iter(Cutter::ALL.iter().map(|cutter| cutter.name())))
            }
            _ => flag,
        };
        let mut program = program.mut_subcommands(|command| command.mut_args(with_choices));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "tintype", &mut script);
        output::write_result(&String::from_utf8_lossy(&script))?;
        Ok(Status::Success)
    }
}

/// One page, with a section for each command.
pub(crate) fn man(program: Command) -> Outcome<Status> {
    let write = || {
        let (mut page, mut program) = (Vec::new(), program.disable_help_subcommand(true));
        program.build();
        let whole = clap_mangen::Man::new(program.clone());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_description_section(&mut page)?;
        whole.render_extra_section(&mut page)?;
        for command in program.get_subcommands() {
            let (part, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
            part.render_synopsis_section(&mut text)?;
            part.render_description_section(&mut text)?;
            part.render_options_section(&mut text)?;
            page.extend(
                format!(
                    ".SH {}\n{}",
                    command.get_name().to_uppercase(),
                    String::from_utf8_lossy(&text).replace(".SH ", ".SS ")
                )
                .bytes(),
            );
        }
        std::io::Result::Ok(page)
    };
    output::write_result(&String::from_utf8_lossy(&write().map_err(Failure::trouble)?))?;
    Ok(Status::Success)
}
