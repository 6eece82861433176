//! The commands with which an editor shows and chooses how a file is compiled. The first argument of each is a URI.
//!
//! Some are for a plug-in, which draws its own menus. The others need only the protocol, and are offered as code
//! actions, so that they work in any editor.

use gen_lsp_types::*;
use hlslc_ide::Choice;
use serde_json::{Value, json};

use crate::positions::uri_of;
use crate::requests::failed;
use crate::server::{Refusal, Server};

const CHOICES: &str = "hlslc.choices";
const CHOOSE: &str = "hlslc.choose";
const ASSEMBLY: &str = "hlslc.assembly";
const IS_LISTED: &str = "hlslc.isListed";
const PICK: &str = "hlslc.pick";
const ACTIVATE: &str = "hlslc.activate";
const OPEN_ASSEMBLY: &str = "hlslc.openAssembly";

pub(crate) const ALL: [&str; 7] = [CHOICES, CHOOSE, ASSEMBLY, IS_LISTED, PICK, ACTIVATE, OPEN_ASSEMBLY];

/// A menu that the user is looking at.
pub(crate) enum Question {
    WhichChoice { path: String, choices: Vec<Choice> },
    WhichValue { path: String, name: String },
}

fn title(choice: &Choice) -> String {
    format!("{}: {}", choice.name, choice.value)
}

impl Server {
    pub(crate) fn execute(&mut self, parameters: ExecuteCommandParams) -> Result<Value, Refusal> {
        let arguments = parameters.arguments.unwrap_or_default();
        let invalid =
            |what: &str| Refusal(lsp_server::ErrorCode::InvalidParams, format!("{} needs {what}", parameters.command));
        let text = |index: usize, what: &str| arguments.get(index).and_then(Value::as_str).ok_or_else(|| invalid(what));
        let path = self.path(&text(0, "a file's URI")?.into());
        match parameters.command.as_str() {
            CHOICES => {}
            CHOOSE => self.choose(&path, text(1, "a choice's name")?, text(2, "a value")?).map_err(failed)?,
            ACTIVATE => {
                let position = serde_json::from_value(arguments.get(1).cloned().unwrap_or_default());
                let offset = self.lines(&path).offset(position.map_err(|_| invalid("a position"))?);
                self.workspace.choose_for(&path, offset).map_err(failed)?;
                self.show_afresh();
            }
            PICK => self.ask_which_choice(path.clone()),
            ASSEMBLY => {
                return Ok(json!(
                    self.workspace.assembly(&path).map(|it| json!({ "title": it.title, "text": it.text }))
                ));
            }
            OPEN_ASSEMBLY => self.open_assembly(&path).map_err(failed)?,
            IS_LISTED => return Ok(self.workspace.is_listed(&path).into()),
            other => return Err(Refusal(lsp_server::ErrorCode::InvalidParams, format!("unknown command '{other}'"))),
        }
        Ok(json!(self.workspace.choices(&path).map(|found| {
            let choice = |it: &Choice| json!({ "name": it.name, "value": it.value, "values": it.values });
            json!({ "summary": found.summary, "choices": found.choices.iter().map(choice).collect::<Value>() })
        })))
    }

    /// The code actions that run commands. Only that for a grey branch is offered unasked, as a light bulb.
    pub(crate) fn command_actions(&mut self, parameters: &CodeActionParams) -> Vec<CodeAction> {
        let uri = &parameters.text_document.uri;
        let path = self.path(uri);
        let action = |title: &str, kind, command: &str, arguments| CodeAction {
            title: title.into(),
            kind: Some(kind),
            command: Some(Command {
                title: title.into(),
                tooltip: None,
                command: command.into(),
                arguments: Some(arguments),
            }),
            ..CodeAction::default()
        };
        let mut actions = Vec::new();
        let start = parameters.range.start;
        if self.workspace.is_inactive(&path, self.lines(&path).offset(start)) {
            let title = "Choose a permutation that compiles this branch";
            actions.push(action(title, CodeActionKind::QuickFix, ACTIVATE, vec![json!(uri), json!(start)]));
        }
        if parameters.context.trigger_kind == Some(CodeActionTriggerKind::Invoked) || parameters.context.only.is_some()
        {
            actions.push(action(
                "Choose the permutation, target or shader",
                CodeActionKind::Source,
                PICK,
                vec![json!(uri)],
            ));
            actions.push(action("Show the assembly", CodeActionKind::Source, OPEN_ASSEMBLY, vec![json!(uri)]));
        }
        actions
    }

    fn choose(&mut self, path: &str, name: &str, value: &str) -> Result<(), String> {
        self.workspace.choose(path, name, value)?;
        self.show_afresh();
        Ok(())
    }

    fn ask_which_choice(&mut self, path: String) {
        match self.workspace.choices(&path).filter(|found| !found.choices.is_empty()) {
            Some(found) => {
                let titles = found.choices.iter().map(title).collect();
                self.ask_user(found.summary, titles, Question::WhichChoice { path, choices: found.choices });
            }
            None => self.warn("This file is compiled in only one way.".into()),
        }
    }

    fn ask_user(&mut self, message: String, titles: Vec<String>, question: Question) {
        let actions: Vec<_> = titles.iter().map(|title| json!({ "title": title })).collect();
        let parameters = json!({ "type": MessageType::Info, "message": message, "actions": actions });
        let id = self.ask_for(ShowMessageRequest::METHOD.as_str(), parameters);
        self.question = Some((id, question));
    }

    /// Goes on with a menu, if `response` answers it.
    pub(crate) fn hear(&mut self, response: lsp_server::Response) {
        let Some((_, question)) = self.question.take_if(|asked| asked.0 == response.id) else { return };
        let Some(answer) = response.result.as_ref().and_then(|result| result["title"].as_str()) else { return };
        match question {
            Question::WhichChoice { path, choices } => {
                if let Some(Choice { name, values, .. }) = choices.into_iter().find(|choice| title(choice) == answer) {
                    self.ask_user(name.clone(), values, Question::WhichValue { path, name });
                }
            }
            Question::WhichValue { path, name } => {
                if let Err(reason) = self.choose(&path, &name, answer) {
                    self.warn(reason);
                }
            }
        }
    }

    fn open_assembly(&mut self, path: &str) -> Result<(), String> {
        let assembly = self.workspace.assembly(path).ok_or("this file is not a shader")?;
        let file = self
            .scratch
            .write(&assembly.title, &assembly.text)
            .map_err(|error| format!("cannot write the assembly: {error}"))?;
        if self.client.shows_documents {
            self.ask_for(ShowDocumentRequest::METHOD.as_str(), json!({ "uri": uri_of(&file), "takeFocus": true }));
        } else {
            self.warn(format!("The assembly is in {file}"));
        }
        Ok(())
    }
}
