//! Types, constants and metadata references.

use cranelift_entity::EntityRef;

use super::Printer;
use crate::ir::{
    Align, Attachment, ConstId, ConstKind, Flags, MdId, Node, Op, Origin, Text, Type, TypeId,
};

impl Printer<'_> {
    #[inline]
    pub(super) fn ty(&mut self, ty: TypeId) {
        let known = &mut self.type_spellings[ty];
        if !self.out.repeat(*known) {
            let start = self.out.len();
            self.out.ty(ty);
            *known = self.out.since(start);
        }
    }

    pub(super) fn align(&mut self, align: Align) {
        self.out.push(", align ");
        self.out.number(align.bytes());
    }

    pub(super) fn flags(&mut self, flags: Flags) {
        flags.keywords().for_each(|keyword| self.out.write([" ", keyword]));
    }

    /// The opcode and modifiers of an operation that can also be a constant expression.
    pub(super) fn pure_opcode(&mut self, op: Op) {
        let (opcode, flags) = match op {
            Op::Gep(_, flags) => ("getelementptr", flags),
            Op::Binary(op, flags) => (op.keyword(), flags),
            Op::Cast(op, flags) => (op.keyword(), flags),
            Op::ICmp(_, flags) => ("icmp", flags),
            Op::FCmp(_, flags) => ("fcmp", flags),
            Op::Select(flags) => ("select", flags),
            Op::FNeg(flags) => ("fneg", flags),
            Op::ExtractElement => ("extractelement", Flags::empty()),
            Op::InsertElement => ("insertelement", Flags::empty()),
            Op::ShuffleVector => ("shufflevector", Flags::empty()),
            Op::ExtractValue => ("extractvalue", Flags::empty()),
            Op::InsertValue => ("insertvalue", Flags::empty()),
            _ => unreachable!("other operations spell their own opcodes"),
        };
        self.out.push(opcode);
        self.flags(flags);
        match op {
            Op::ICmp(predicate, _) => self.out.write([" ", predicate.keyword()]),
            Op::FCmp(predicate, _) => self.out.write([" ", predicate.keyword()]),
            _ => {}
        }
    }

    fn typed_constant(&mut self, id: ConstId) {
        self.ty(self.module.consts[id].ty);
        self.out.push(" ");
        self.constant(id);
    }

    /// The same few addresses are written over and over, so each constant is spelt only once.
    pub(super) fn constant(&mut self, id: ConstId) {
        if !self.out.repeat(self.constant_spellings[id.index()]) {
            let start = self.out.len();
            self.spell_constant(id);
            self.constant_spellings[id.index()] = self.out.since(start);
        }
    }

    fn spell_constant(&mut self, id: ConstId) {
        let module = self.module;
        let ty = module.consts[id].ty;
        match &module.consts[id].kind {
            &ConstKind::Int(value) if ty == TypeId::I1 => {
                self.out.push(if value == 0 { "false" } else { "true" })
            }
            &ConstKind::Int(value) => self.out.number(value),
            ConstKind::Float { spelling, .. } => self.out.push(spelling),
            &ConstKind::WideInt { spelling, .. } | &ConstKind::Bytes { spelling, .. } => {
                self.out.push(module.text(spelling))
            }
            ConstKind::Zero => self.out.push(if matches!(module.types[ty], Type::Ptr(_)) {
                "null"
            } else {
                "zeroinitializer"
            }),
            ConstKind::Undef => self.out.push("undef"),
            ConstKind::Poison => self.out.push("poison"),
            &ConstKind::Global(global) => {
                self.out.write(["@", &module.globals[global].name.spelling()])
            }
            ConstKind::Aggregate(members) => self.aggregate(ty, members),
            // The older spelling suits every release.
            &ConstKind::Splat(element) => match module.types[ty] {
                Type::Vector { len: len @ ..=16, scalable: false, .. } => {
                    self.aggregate(ty, &[element; 16][..len as usize])
                }
                _ => {
                    self.out.push("splat (");
                    self.typed_constant(element);
                    self.out.push(")");
                }
            },
            ConstKind::Expr { op, operands, inrange } => {
                self.expression(*op, ty, operands, *inrange)
            }
            &ConstKind::Opaque(text) => self.out.metadata_text(text),
        }
    }

    fn aggregate(&mut self, ty: TypeId, members: &[ConstId]) {
        let (open, close) = match self.module.types.structure(ty) {
            Type::Array { .. } => ("[", "]"),
            Type::Vector { .. } => ("<", ">"),
            Type::Struct { packed: true, .. } => ("<{ ", " }>"),
            _ => ("{ ", " }"),
        };
        self.out.push(open);
        // A look-up table is mostly long runs of `poison`.
        self.separated(members.chunk_by(ConstId::eq), |printer, run| {
            let start = printer.out.len();
            printer.typed_constant(run[0]);
            printer.out.repeat_as_list(start, run.len());
        });
        self.out.push(close);
    }

    fn expression(&mut self, op: Op, ty: TypeId, operands: &[ConstId], inrange: Option<Text>) {
        self.pure_opcode(op);
        self.out.word(inrange.unwrap_or(Text::EMPTY));
        self.out.push(" (");
        if let Op::Gep(element, _) = op {
            self.ty(element);
            self.out.push(", ");
        }
        self.separated(operands.iter().enumerate(), |printer, (index, &operand)| {
            if index < typed_operand_count(op) {
                printer.typed_constant(operand)
            } else {
                printer.constant(operand)
            }
        });
        if let Op::Cast(..) = op {
            self.out.push(" to ");
            self.ty(ty);
        }
        self.out.push(")");
    }

    /// Writes each attachment after `lead`, which ends in `!`.
    pub(super) fn attachments(&mut self, attachments: &[Attachment], lead: &str) {
        for attachment in attachments {
            self.out.write([lead, self.module.metadata.kind_name(attachment.kind), " "]);
            self.node(attachment.node);
        }
    }

    pub(super) fn node(&mut self, node: MdId) {
        let number = match self.module.metadata.nodes[node] {
            Node::Inline(text) => return self.out.metadata_text(text),
            Node::Numbered { number, .. } => number.into(),
            _ => self.module.metadata.first_free_number + u64::from(self.added_node_index(node)),
        };
        self.out.push("!");
        self.out.number(number);
    }

    fn added_node_index(&mut self, node: MdId) -> u32 {
        *self.node_indices[node].get_or_insert_with(|| {
            let origin = match self.out.current {
                Origin::Edited(span, step) => Origin::Added(span, step),
                other => other,
            };
            self.added_nodes.push((node, origin));
            self.added_nodes.len() as u32 - 1
        })
    }
}

/// The indices of `extractvalue` and `insertvalue` are written without a type.
pub(super) fn typed_operand_count(op: Op) -> usize {
    match op {
        Op::ExtractValue => 1,
        Op::InsertValue => 2,
        _ => usize::MAX,
    }
}
