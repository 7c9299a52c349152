//! Chooses the skills for dynamic tests, and puts their results into the review.

use docket_proto::skills::{Dynamic, Rating, Review, ReviewParams, SimulateParams, reveal};
use docket_proto::{ErrorCode, Result, counted};

use crate::report::skills_wording as wording;
use crate::{connection, terminal};

const CHOICES: &str = "Answer `all`, `select NAME, NAME` or `skip`.";
/// Keeps a request well under its size limit.
const SKILLS_PER_REQUEST: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    All,
    /// Names or paths.
    Select(Vec<String>),
    Skip,
}

impl Reply {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (verb, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
        let names = rest.split(',').map(str::trim).filter(|name| !name.is_empty());
        match (verb.to_lowercase().as_str(), Vec::from_iter(names.map(str::to_lowercase))) {
            ("all", names) if names.is_empty() => Ok(Self::All),
            ("skip", names) if names.is_empty() => Ok(Self::Skip),
            ("select", names) if !names.is_empty() => Ok(Self::Select(names)),
            _ => Err(CHOICES),
        }
    }

    /// The error is a name that is not listed.
    fn pick(&self, listed: &[&Rating]) -> Result<Vec<Rating>, &str> {
        let is_named = |skill: &Rating, name: &String| {
            [&skill.skill_name, &skill.skill_path].iter().any(|it| it.to_lowercase() == *name)
        };
        let is_picked = |skill: &&Rating| match self {
            Self::Select(names) => names.iter().any(|name| is_named(skill, name)),
            reply => *reply == Self::All,
        };
        if let Self::Select(names) = self
            && let Some(name) =
                names.iter().find(|name| !listed.iter().any(|it| is_named(it, name)))
        {
            return Err(name);
        }
        Ok(listed.iter().copied().filter(is_picked).cloned().collect())
    }
}

pub fn test(review: &mut Review, params: &ReviewParams, answer: Option<Reply>) -> Result<()> {
    let listed: Vec<_> = review.skills.iter().filter(|skill| skill.dynamic_recommended).collect();
    if listed.is_empty() || params.model.is_none() {
        return Ok(());
    }
    let approved = match review.config.dynamic {
        Dynamic::Auto => listed.into_iter().cloned().collect(),
        _ => ask(&listed, answer, &mut review.warnings),
    };
    for skills in approved.chunks(SKILLS_PER_REQUEST) {
        let request = SimulateParams::builder().review(params.clone()).skills(skills.into());
        // The static results were paid for, and stand whatever happens here.
        match connection::call(request.maybe_commit(review.commit.clone()).build()) {
            Ok(simulated) => {
                for tested in simulated.skills {
                    let same =
                        review.skills.iter_mut().find(|it| it.skill_path == tested.skill_path);
                    same.into_iter().for_each(|skill| *skill = tested.clone());
                }
                review.warnings.extend(simulated.warnings);
            }
            Err(error) if error.code == ErrorCode::Daemon => return Err(error),
            Err(error) => review.warnings.push(format!(
                "The dynamic tests of {} failed, so the static results stand: {error}.",
                counted(skills.len(), "skill"),
            )),
        }
    }
    review.tally();
    Ok(())
}

fn ask(listed: &[&Rating], mut reply: Option<Reply>, warnings: &mut Vec<String>) -> Vec<Rating> {
    terminal::note("Dynamic testing is recommended for:");
    listed.iter().for_each(|skill| terminal::note(&format!("- {}", describe(skill))));
    loop {
        match reply.as_ref().map(|reply| reply.pick(listed)) {
            Some(Ok(picked)) => return picked,
            Some(Err(name)) if terminal::can_ask() => {
                terminal::note(&format!("{name:?} is not listed."))
            }
            Some(Err(name)) => {
                warnings.push(format!("{name:?} is not listed, so no dynamic test ran. {CHOICES}"))
            }
            None => {}
        }
        if !terminal::can_ask() {
            terminal::note(
                "Skipping them. Without a terminal, choose with `--answer` or `--dynamic auto`.",
            );
            return Vec::new();
        }
        let line = terminal::ask(&format!("{CHOICES} "));
        reply = line.map_or(Some(Reply::Skip), |line| Reply::parse(&line).ok());
    }
}

fn describe(skill: &Rating) -> String {
    let flagged = skill.static_scores.iter().filter(|(category, score)| {
        skill.static_ceiling_hit.contains(category)
            || !score.blockers_triggered.is_empty()
            || score.score < 6
    });
    let flagged =
        flagged.map(|(category, it)| format!("{category} {}", wording::score(&it.score_range)));
    let at_ceiling: Vec<_> = skill.static_ceiling_hit.iter().map(|it| it.label()).collect();
    format!(
        "{}: {} risk; {}; static ceiling hit: {}",
        reveal(&skill.skill_name),
        wording::risk(&skill.risk_range),
        flagged.collect::<Vec<_>>().join(", "),
        if at_ceiling.is_empty() { "none".into() } else { at_ceiling.join(", ") },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_three_choices_are_replies() {
        assert_eq!(Reply::parse(" ALL "), Ok(Reply::All));
        assert_eq!(Reply::parse("Select a,B "), Ok(Reply::Select(vec!["a".into(), "b".into()])));
        for text in ["", "yes", "select", "select ,", "skip a"] {
            assert_eq!(Reply::parse(text), Err(CHOICES), "{text}");
        }
    }
}
