//! Reads functions.

use super::Parser;
use super::tokens::Result;
use crate::text::{HINTS, PASSINGS, item_for};
use crate::{
    Case, Components, Construct, ConstructKind, Flags, Function, Hint, InstId, Label, LabelId, LexicalScopeId, Local,
    LocalKind, Op, Part, Passing, Region, RegionId, Terminator, TypeId,
};
use hlslc_source::Span;

impl Parser<'_> {
    pub(super) fn function(&mut self) -> Result<()> {
        let is_noinline = self.tokens.eat("noinline");
        let id = self.function_name()?;
        self.values.clear();
        self.labels.clear();
        let mut function = self.module.functions[id].without_body();
        function.is_noinline = is_noinline;
        function.parameters = self.parameters(&mut function)?;
        self.tokens.expect("->")?;
        function.result = self.ty()?;
        function.regions[Function::BODY] = self.region(&mut function)?;
        self.module.functions[id] = function;
        Ok(())
    }

    fn parameters(&mut self, function: &mut Function) -> Result<Vec<InstId>> {
        self.tokens.expect("(")?;
        self.list(")", |parser| {
            let passing = item_for(&PASSINGS, parser.tokens.peek());
            if passing.is_some() {
                parser.tokens.take();
            }
            let name = parser.tokens.take();
            parser.tokens.expect(":")?;
            let immediate = passing.unwrap_or(Passing::Direct) as u32;
            let parameter = function.add_inst(Op::Parameter, parser.ty()?, immediate, &[], Span::NONE);
            parser.values.insert(name, parameter.into());
            Ok(parameter)
        })
    }

    /// A label's name. The jumps to a label come before its definition, so its first mention makes it.
    fn label_name(&mut self, function: &mut Function) -> LabelId {
        *self.labels.entry(self.tokens.take()).or_insert_with(|| function.labels.push(Label::default()))
    }

    /// A label's definition.
    fn label(&mut self, function: &mut Function) -> Result<LabelId> {
        let label = self.label_name(function);
        function.labels[label].parameters = self.parameters(function)?.into();
        Ok(label)
    }

    fn nested(&mut self, function: &mut Function) -> Result<RegionId> {
        let region = self.region(function)?;
        Ok(function.regions.push(region))
    }

    fn region(&mut self, function: &mut Function) -> Result<Region> {
        self.tokens.expect("{")?;
        let mut insts = Vec::new();
        loop {
            match self.tokens.peek() {
                "jump" | "return" | "unreachable" => break,
                "[" | "if" | "loop" | "switch" | "scope" => insts.push(self.control(function)?),
                _ => insts.push(self.inst(function)?),
            }
        }
        let terminator = match self.tokens.take() {
            "jump" => {
                let label = self.label_name(function);
                Terminator::Jump(label, function.add_list(&self.arguments()?))
            }
            "return" => Terminator::Return(self.value()?),
            _ => Terminator::Unreachable,
        };
        self.tokens.expect("}")?;
        Ok(Region { insts, terminator })
    }

    fn inst(&mut self, function: &mut Function) -> Result<InstId> {
        let mut name = None;
        let mut ty = TypeId::VOID;
        if self.tokens.peek().starts_with('%') {
            name = Some(self.tokens.take());
            self.tokens.expect(":")?;
            ty = self.ty()?;
            self.tokens.expect("=")?;
        }
        let op = self.tokens.take_as("an op", Op::from_name)?;
        let immediate = if self.tokens.eat("[") { self.immediate(op)? } else { 0 };
        let inst = function.add_inst(op, ty, immediate, &self.arguments()?, Span::NONE);
        if self.tokens.eat("!") {
            self.tokens.expect("precise")?;
            function.insts[inst].flags |= Flags::PRECISE;
        }
        if let Some(name) = name {
            self.values.insert(name, inst.into());
        }
        Ok(inst)
    }

    /// What follows the opening bracket after an op's name.
    fn immediate(&mut self, op: Op) -> Result<u32> {
        let immediate = match op {
            Op::Swizzle => {
                let components = self.list("]", |parser| parser.tokens.number())?;
                return Ok(Components::from_iter(components).0);
            }
            Op::Call => self.function_name()?.as_u32(),
            Op::Declare => {
                // The text has a variable's name, and nothing else about it.
                let scope = LexicalScopeId::from_u32(0);
                let name = self.name();
                let local = Local { name, span: Span::NONE, ty: TypeId::VOID, scope, kind: LocalKind::Variable };
                let local = self.module.debug.locals.push(local);
                self.module.debug.parts.push(Part { local, start: 0, count: 0, offset: 0 }).as_u32()
            }
            _ => self.tokens.number()?,
        };
        self.tokens.expect("]")?;
        Ok(immediate)
    }

    fn hint(&mut self) -> Result<Hint> {
        if !self.tokens.eat("[") {
            return Ok(Hint::None);
        }
        let mut hint = self.tokens.take_as("a hint", |word| item_for(&HINTS, word))?;
        if hint == Hint::Unroll(None) && self.tokens.peek() != "]" {
            hint = Hint::Unroll(Some(self.tokens.number()?));
        }
        self.tokens.expect("]")?;
        Ok(hint)
    }

    fn control(&mut self, function: &mut Function) -> Result<InstId> {
        let hint = self.hint()?;
        let mut operands = Vec::new();
        let kind = match self.tokens.take() {
            "if" => {
                operands.push(self.value()?);
                let then = self.nested(function)?;
                self.tokens.expect("else")?;
                ConstructKind::If { then, otherwise: self.nested(function)? }
            }
            "loop" => {
                let header = self.label(function)?;
                self.tokens.expect("from")?;
                operands = self.arguments()?;
                let body = self.nested(function)?;
                self.tokens.expect("continuing")?;
                let next = self.label(function)?;
                ConstructKind::Loop { header, body, next, continuing: self.nested(function)? }
            }
            "switch" => {
                operands.push(self.value()?);
                let mut cases = Vec::new();
                while matches!(self.tokens.peek(), "case" | "default") {
                    cases.push(self.case(function)?);
                }
                ConstructKind::Switch { cases }
            }
            "scope" => ConstructKind::Scope { body: self.nested(function)? },
            _ => return Err(self.tokens.unexpected("a construct")),
        };
        let merge = self.label(function)?;
        let construct = function.constructs.push(Construct { kind, merge, hint });
        Ok(function.add_inst(Op::Control, TypeId::VOID, construct.as_u32(), &operands, Span::NONE))
    }

    fn case(&mut self, function: &mut Function) -> Result<Case> {
        let is_default = self.tokens.take() == "default";
        self.tokens.expect("[")?;
        let values = self.list("]", |parser| parser.tokens.number())?.into();
        let label = self.label(function)?;
        self.tokens.expect("from")?;
        let arguments = function.add_list(&self.arguments()?);
        Ok(Case { values, is_default, label, arguments, body: self.nested(function)? })
    }
}
