//! Translates LLVM's own instructions.

use super::bitstream::{Block, Record};
use super::types::Type;
use super::{CONSTANTS_BLOCK, Definition, MALFORMED, Translator, Value, decode_signed, order};
use crate::Result;
use crate::machine::arithmetic::Operation::{self, *};
use crate::machine::arithmetic::{EQUAL, GREATER, LESS};
use crate::machine::memory::CELL;
use crate::machine::program::{Exit, Function, Instruction, Register};
use crate::machine::value::{BOOL, INT, POINTER, Scalar};

/// The fields of a record that are still to be read.
struct Fields<'a>(std::slice::Iter<'a, u64>);

impl Fields<'_> {
    fn next(&mut self) -> Result<u64> {
        Ok(*self.0.next().ok_or(MALFORMED)?)
    }

    fn is_empty(&self) -> bool {
        self.0.len() == 0
    }
}

/// What an instruction gives.
enum Step {
    Value(Value),
    Nothing,
    Exit(Exit),
}

/// A phi's value when its block is entered from another.
struct Incoming {
    from: usize,
    to: usize,
    phi: Vec<Register>,
    value: u64,
}

const PHI: u64 = 16;

impl Translator {
    pub(super) fn function(&mut self, definition: &Definition, body: &Block) -> Result<Function> {
        let outer_values = self.values.len();
        self.values.extend(definition.parameters.iter().cloned());
        body.blocks(CONSTANTS_BLOCK).try_for_each(|block| self.constants(block))?;
        let mut function = Function::default();
        let mut incoming = Vec::new();
        let outer_nodes = self.metadata.len();
        self.begin_debugging(body);
        let mut records = body.records().peekable();
        while let Some(record) = records.next() {
            self.locate(record, records.peek().copied());
            let step = match (record.code, &record.fields[..]) {
                (PHI, [ty, pairs @ ..]) => {
                    let phi = self.fresh(*ty);
                    incoming.extend(pairs.as_chunks().0.iter().map(|&[distance, from]| Incoming {
                        from: from as usize,
                        to: function.blocks.len(),
                        phi: phi.registers.clone(),
                        value: (self.values.len() as i64 - decode_signed(distance)) as u64,
                    }));
                    Step::Value(phi)
                }
                _ => self.instruction(record, definition)?,
            };
            match step {
                Step::Value(value) => {
                    if let Some(registers) = self.forward.remove(&(self.values.len() as u64)) {
                        self.builder.assign(&registers, &value.registers);
                        let handle = self.handles.get(&value.registers[0]);
                        self.late_handles.extend(handle.map(|&handle| (self.values.len() as u64, handle)));
                    }
                    self.values.push(value);
                }
                Step::Nothing => {}
                Step::Exit(exit) => function.blocks.push(self.builder.finish_block(exit)),
            }
        }
        for Incoming { from, to, phi, value } in incoming {
            function.add_phi_value(from, to, &phi, &self.values.get(value as usize).ok_or(MALFORMED)?.registers);
        }
        self.values.truncate(outer_values);
        self.metadata.truncate(outer_nodes);
        order::order_blocks(&mut function);
        Ok(function)
    }

    /// Operands count back from the instruction.
    fn operand_number(&self, fields: &mut Fields) -> Result<u64> {
        Ok((self.values.len() as u32).wrapping_sub(fields.next()? as u32).into())
    }

    fn value_or_forward(&mut self, number: u64, scalars: &[Scalar]) -> Value {
        if let Some(value) = self.values.get(number as usize) {
            return value.clone();
        }
        let registers = self.forward.entry(number).or_insert_with(|| self.builder.registers(scalars.len()));
        self.handles.extend(self.late_handles.get(&number).map(|&handle| (registers[0], handle)));
        Value { registers: registers.clone(), scalars: scalars.to_vec() }
    }

    /// An operand whose type is known from its place.
    fn operand_like(&mut self, fields: &mut Fields, scalars: &[Scalar]) -> Result<Value> {
        let number = self.operand_number(fields)?;
        Ok(self.value_or_forward(number, scalars))
    }

    /// An operand that is followed by its type if it is not defined yet.
    fn operand(&mut self, fields: &mut Fields) -> Result<Value> {
        let number = self.operand_number(fields)?;
        let scalars =
            if number as usize >= self.values.len() { self.types.scalars(fields.next()?) } else { Vec::new() };
        Ok(self.value_or_forward(number, &scalars))
    }

    fn scalar_operand(&mut self, fields: &mut Fields) -> Result<(Register, Scalar)> {
        let value = self.operand(fields)?;
        match (&value.registers[..], &value.scalars[..]) {
            (&[register], &[scalar]) => Ok((register, scalar)),
            _ => Err("the machine lacks LLVM's vector instructions".into()),
        }
    }

    fn instruction(&mut self, record: &Record, definition: &Definition) -> Result<Step> {
        let fields = &mut Fields(record.fields.iter());
        let value = match record.code {
            // The number of blocks, and debug locations.
            1 | 33 | 35 => return Ok(Step::Nothing),
            // A binary operator
            2 => {
                let (a, ty) = self.scalar_operand(fields)?;
                let b = self.operand_like(fields, &[ty])?.registers[0];
                Value::scalar(self.builder.binary(binary_operation(fields.next()?, ty)?, ty, a, b), ty)
            }
            // A cast
            3 => {
                let (value, from) = self.scalar_operand(fields)?;
                let to = self.types.scalars(fields.next()?)[0];
                let result = match fields.next()? {
                    0 | 1 | 3 | 5 | 7 | 8 => self.builder.unary(Convert(to), from, value),
                    2 | 4 | 6 => self.builder.unary(SignedConvert(to), from, value),
                    _ => value,
                };
                Value::scalar(result, to)
            }
            // icmp and fcmp
            28 => {
                let (a, ty) = self.scalar_operand(fields)?;
                let b = self.operand_like(fields, &[ty])?.registers[0];
                Value::scalar(self.builder.binary(comparison(fields.next()?), ty, a, b), BOOL)
            }
            // select
            29 => {
                let (then, ty) = self.scalar_operand(fields)?;
                let otherwise = self.operand_like(fields, &[ty])?.registers[0];
                let (condition, _) = self.scalar_operand(fields)?;
                Value::scalar(self.builder.select(condition, then, otherwise), ty)
            }
            // extractvalue, from a struct of scalars
            26 => {
                let whole = self.operand(fields)?;
                let at = fields.next()? as usize;
                Value::scalar(whole.registers[at], whole.scalars[at])
            }
            34 => return self.call(fields),
            10 | 11 | 12 | 15 => return self.exit(record.code, fields, definition).map(Step::Exit),
            code => return self.memory_instruction(code, fields),
        };
        Ok(Step::Value(value))
    }

    fn memory_instruction(&mut self, code: u64, fields: &mut Fields) -> Result<Step> {
        let value = match code {
            // alloca
            19 => {
                let scalars = self.types.scalars(fields.next()?);
                let pointer = self.builder.private_variable(scalars.len() as u32);
                self.debug.allocas.insert(pointer, scalars);
                Value::scalar(pointer, POINTER)
            }
            // getelementptr
            43 => {
                let [_is_in_bounds, pointee] = [fields.next()?, fields.next()?];
                let mut operands = Vec::new();
                while !fields.is_empty() {
                    operands.push(self.scalar_operand(fields)?.0);
                }
                Value::scalar(self.element_pointer(pointee, &operands)?, POINTER)
            }
            // load
            20 => {
                let (pointer, _) = self.scalar_operand(fields)?;
                let scalars = self.types.scalars(fields.next()?);
                let registers = scalars.iter().zip(0..).map(|(&ty, at)| self.builder.load(pointer, at * CELL, ty));
                Value { registers: registers.collect(), scalars }
            }
            // store
            44 => {
                let (pointer, _) = self.scalar_operand(fields)?;
                let value = self.operand(fields)?;
                self.store(pointer, &value);
                return Ok(Step::Nothing);
            }
            // atomicrmw
            38 => {
                let (pointer, _) = self.scalar_operand(fields)?;
                let Value { registers, scalars } = self.operand_like(fields, &[INT])?;
                let operations = [Add, Subtract, And, And, Or, Xor, SignedMax, SignedMin, Max, Min];
                let operation = fields.next()?.checked_sub(1).map(|at| operations[at as usize]);
                Value::scalar(self.builder.atomic(pointer, operation, scalars[0], registers[0], None), scalars[0])
            }
            // cmpxchg
            46 => {
                let (pointer, _) = self.scalar_operand(fields)?;
                let (expected, ty) = self.scalar_operand(fields)?;
                let value = self.operand_like(fields, &[ty])?.registers[0];
                let old = self.builder.atomic(pointer, None, ty, value, Some(expected));
                let succeeded = self.builder.binary(Compare(EQUAL), ty, old, expected);
                Value { registers: vec![old, succeeded], scalars: vec![ty, BOOL] }
            }
            _ => return Err(format!("the machine lacks LLVM's instruction {code}").into()),
        };
        Ok(Step::Value(value))
    }

    fn exit(&mut self, code: u64, fields: &mut Fields, definition: &Definition) -> Result<Exit> {
        Ok(match code {
            // ret
            10 => {
                if !fields.is_empty() {
                    let value = self.operand(fields)?;
                    self.builder.assign(&definition.result.registers, &value.registers);
                }
                Exit::Return
            }
            // br
            11 if fields.0.len() == 1 => Exit::jump(fields.next()? as usize),
            11 => {
                let [then, otherwise] = [fields.next()?, fields.next()?].map(|block| block as usize);
                Exit::switch(self.operand_like(fields, &[BOOL])?.registers[0], [(1, then)], otherwise)
            }
            // switch
            12 => {
                let scalars = self.types.scalars(fields.next()?);
                let selector = self.operand_like(fields, &scalars)?.registers[0];
                let default = fields.next()? as usize;
                let cases = fields.0.as_slice().as_chunks().0.iter().map(|&[value, block]| {
                    Some((self.builder.constant_value(self.values.get(value as usize)?.registers[0])?, block as usize))
                });
                Exit::switch(selector, cases.collect::<Option<Vec<_>>>().ok_or(MALFORMED)?, default)
            }
            _ => Exit::Unreachable,
        })
    }

    fn call(&mut self, fields: &mut Fields) -> Result<Step> {
        let [_attributes, _convention, ty] = [fields.next()?, fields.next()?, fields.next()?];
        let callee = self.operand_number(fields)?;
        let Type::Function { result, parameters } = self.types.get(ty).clone() else { return Err(MALFORMED.into()) };
        let definition = self.definitions.get(&callee).cloned();
        let scalars = self.types.scalars(result);
        if definition.is_none() && self.types.scalars(*parameters.first().ok_or(MALFORMED)?) != [INT] {
            // Only DXIL's operations start with an opcode. The others mark lifetimes, or are for a debugger.
            let operands = parameters.iter().map(|_| self.operand_number(fields)).collect::<Result<Vec<_>>>()?;
            self.debug_call(&operands);
            return Ok(Step::Nothing);
        }
        self.stop();
        let mut arguments = Vec::new();
        for parameter in parameters {
            arguments.push(self.operand_like(fields, &self.types.scalars(parameter))?);
        }
        let registers = match definition {
            Some(definition) => {
                for (parameter, argument) in definition.parameters.iter().zip(&arguments) {
                    self.builder.assign(&parameter.registers, &argument.registers);
                }
                self.builder.push(Instruction::Call { function: definition.number });
                self.builder.copy(&definition.result.registers)
            }
            None => self.operation(&arguments, &scalars)?,
        };
        Ok(if scalars.is_empty() { Step::Nothing } else { Step::Value(Value { registers, scalars }) })
    }
}

fn binary_operation(code: u64, ty: Scalar) -> Result<Operation> {
    let [divide, remainder] = if ty.is_float() { [Divide, Remainder] } else { [SignedDivide, SignedRemainder] };
    #[rustfmt::skip]
    let operations = [
        Add, Subtract, Multiply, Divide, divide, Remainder, remainder,
        ShiftLeft, ShiftRight, SignedShiftRight, And, Or, Xor,
    ];
    Ok(*operations.get(code as usize).ok_or(MALFORMED)?)
}

fn comparison(predicate: u64) -> Operation {
    let orders = [GREATER, GREATER | EQUAL, LESS, LESS | EQUAL];
    match predicate {
        ..32 => Compare(predicate as u8),
        32 => Compare(EQUAL),
        33 => Compare(LESS | GREATER),
        34..38 => Compare(orders[predicate as usize - 34]),
        _ => SignedCompare(orders[predicate as usize - 38]),
    }
}
