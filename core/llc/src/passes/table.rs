//! The constant tables, with a row for each kernel, in which other functions look addresses up.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use ldscope_ir::{AddrSpace, Builder, ConstId, GlobalId, Module, NewVariable, TypeId, Value};

/// The column of each variable that has one.
pub type Columns = SecondaryMap<GlobalId, Option<u32>>;

pub fn columns(variables: &[GlobalId]) -> Columns {
    let mut columns = Columns::new();
    for (&variable, column) in variables.iter().zip(0..) {
        columns[variable] = Some(column);
    }
    columns
}

pub fn of_rows(module: &mut Module, space: AddrSpace, rows: Vec<ConstId>) -> NewVariable {
    let contents = module.array(rows);
    NewVariable { constant: true, ..NewVariable::internal(module, space, contents) }
}

/// Loads the entry at `path`: a kernel's id, and then a column if the table has them.
pub fn read(at: &mut Builder, table: GlobalId, path: &[Value], ty: TypeId, name: &str) -> Value {
    let table = &at.module().globals[table];
    let (table_ty, base) = (table.value_ty, table.address);
    let mut indices = SmallVec::<[Value; 3]>::from_slice(&[at.int(TypeId::I32, 0)]);
    indices.extend_from_slice(path);
    let slot = at.named("slot").gep_inbounds(table_ty, base.into(), &indices);
    at.named(name).load(ty, slot)
}
