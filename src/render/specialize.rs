//! A variant's shader with its switches set, and without the code that they turn off.
//!
//! A driver would drop that code too, but only after inlining all of it. On a software driver that is most of the time and
//! the memory that a pipeline takes.

use wgpu::naga::back::pipeline_constants::process_overrides;
use wgpu::naga::compact::{KeepUnused, compact};
use wgpu::naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use wgpu::naga::{Arena, Block, Constant, Expression, Handle, Literal, Module, Statement};

use super::shader::{Switches, Variant};

/// A variant, parsed once for all its pipelines.
pub struct Template {
    module: Module,
    info: ModuleInfo,
}

impl Template {
    pub fn new(variant: Variant) -> Self {
        let wgsl = variant.wgsl();
        // A test makes every variant, so only a change to the shaders can fail here.
        let module = wgpu::naga::front::wgsl::parse_str(&wgsl)
            .unwrap_or_else(|error| panic!("{variant:?}: {}", error.emit_to_string(&wgsl)));
        let info = validate(&module).unwrap_or_else(|error| panic!("{variant:?}: {error}"));
        Self { module, info }
    }

    /// Those that it reads.
    pub fn switches(&self) -> Switches {
        let named = |name: &str| Switches::from_name(name).unwrap_or_else(|| panic!("`{name}` is not a switch"));
        self.module.overrides.iter().filter_map(|(_, own)| own.name.as_deref()).map(named).collect()
    }

    pub fn specialized(&self, switches: Switches) -> Module {
        let set = (switches & self.switches()).iter_names().map(|(name, _)| (name.to_owned(), 1.0)).collect();
        let folded = process_overrides(&self.module, &self.info, None, &set).expect("a test sets every switch");
        let mut module = folded.0.into_owned();
        let entries = module.entry_points.iter_mut().map(|entry| &mut entry.function);
        for function in module.functions.iter_mut().map(|(_, function)| function).chain(entries) {
            let known =
                |condition| truth(&function.expressions[condition], &module.constants, &module.global_expressions);
            prune(&mut function.body, &known);
            // A name would keep what it names.
            function.named_expressions.clear();
        }
        compact(&mut module, KeepUnused::No);
        module
    }
}

pub fn validate(module: &Module) -> Result<ModuleInfo, String> {
    Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(module)
        .map_err(|error| format!("{error:?}"))
}

fn truth(expression: &Expression, constants: &Arena<Constant>, globals: &Arena<Expression>) -> Option<bool> {
    match *expression {
        Expression::Literal(Literal::Bool(value)) => Some(value),
        Expression::Constant(constant) => truth(&globals[constants[constant].init], constants, globals),
        _ => None,
    }
}

/// Replaces each `if` whose condition is `known` with the branch that it takes.
fn prune(block: &mut Block, known: &impl Fn(Handle<Expression>) -> Option<bool>) {
    for statement in block.iter_mut() {
        if let Statement::If { condition, accept, reject } = statement
            && let Some(is_true) = known(*condition)
        {
            *statement = Statement::Block(std::mem::take(if is_true { accept } else { reject }));
        }
        match statement {
            Statement::Block(inner) | Statement::Loop { body: inner, .. } => prune(inner, known),
            Statement::If { accept, reject, .. } => [accept, reject].into_iter().for_each(|inner| prune(inner, known)),
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| prune(&mut case.body, known)),
            _ => {}
        }
    }
}
