//! From scalar rows to blocks, through both doors.

use hip_common::raw::{Address, Choice};
use roc_tests::*;
use rocsparse_rs::raw::{Csr2Bsr, Csr2BsrStage, Descriptor, IntegerOutput, StorageMode};
use rocsparse_rs::{BlockLayout, IndexBase, Padding, Pattern, bsrsm_analysis, bsrsm_in_place, csr2bsr};

use super::fixture::{HostMatrix, ORDERS, pattern_of, scattered};
use super::raw_calls::upload_indices;

#[test]
fn blocks_hold_the_same_entries_and_nothing_needless() {
    on_every_device(|handle| {
        let mut random = Random::new(1);
        for (size, order) in [1, 2, 3, 7, 40].into_iter().flat_map(|size| ORDERS.map(|order| (size, order))) {
            let pattern = pattern_of(31, (0..23).map(|row| (0..row % 4).map(|_| random.usize(..31)).collect()));
            let values = random.vector::<Complex32>(pattern.columns().len());
            let a = csr2bsr(handle, &pattern, &values, BlockLayout { size, order }, Padding::Zero)?;
            assert_eq!((a.rows(), a.columns()), (23_usize.next_multiple_of(size), 31_usize.next_multiple_of(size)));

            let scalars = HostMatrix { pattern, layout: BlockLayout::row_major(1), values };
            let blocks =
                HostMatrix { pattern: a.pattern().clone(), layout: a.layout(), values: a.values().download()? };
            let dense = scalars.dense();
            let padded = |row, column| if row < 23 && column < 31 { dense[(row, column)] } else { wide(0.0) };
            assert_eq!(blocks.dense().elements, Dense::from_fn(a.rows(), a.columns(), padded).elements);
            assert!(blocks.values.chunks(size * size).all(|block| block.iter().any(|value| value.norm() > 0.0)));
        }
        Ok(())
    });
}

#[test]
fn an_identity_keeps_the_padded_matrix_regular() {
    on_every_device(|handle| {
        let pattern = scattered(&mut Random::new(2), 10, 3);
        let scalars = HostMatrix::<f64>::dominant(&mut Random::new(3), &pattern, BlockLayout::row_major(1));
        for (padding, zero_pivot) in [(Padding::Zero, Some(3)), (Padding::Identity, None)] {
            let a = csr2bsr(handle, &pattern, &scalars.values, BlockLayout::row_major(3), padding)?;
            let plan = bsrsm_analysis(handle, &a, Lower, Operation::None)?;
            let mut b = handle.upload(&[7.0; 12])?;
            let pivots = bsrsm_in_place(handle, &plan, Diagonal::NonUnit, 1.0, &a, b.matrices_mut(12, 1)?)?;
            assert_eq!(pivots.wait()?, zero_pivot);
            assert_eq!(b.download()?[10..], [7.0; 2]);
        }
        let empty =
            csr2bsr::<f64>(handle, &Pattern::new(1, [0, 0], [])?, &[], BlockLayout::row_major(2), Padding::Identity)?;
        assert_eq!(empty.values().download()?, [0.0, 0.0, 0.0, 1.0]);
        Ok(())
    });
}

fn counting<'a>(descriptors: &'a [Descriptor; 2], [rows, columns, block_rows, count]: [Address; 4]) -> Csr2Bsr<'a> {
    Csr2Bsr {
        dir: Order::ColumnMajor.into(),
        m: 3,
        n: 3,
        csr_descr: Some(&descriptors[0]),
        csr_row_ptr: rows,
        csr_col_ind: columns,
        block_dim: 2,
        bsr_descr: Some(&descriptors[1]),
        bsr_row_ptr: block_rows,
        stage: Csr2BsrStage::Count { bsr_nnz: IntegerOutput { address: count, on_device: true } },
    }
}

#[test]
fn the_raw_calls_follow_each_base_and_their_order_of_checks() {
    on_every_device(|handle| {
        // SAFETY: every address that passes the checks is a buffer of the right size on this handle.
        let run = |call: Csr2Bsr| unsafe { handle.run(&call) };
        for bases in [[IndexBase::Zero, IndexBase::One], [IndexBase::One, IndexBase::Zero]] {
            let descriptors = bases.map(|index_base| Descriptor { index_base, ..Descriptor::default() });
            let shifted = |indices: &[i32]| indices.iter().map(|index| index + bases[1] as i32).collect::<Vec<_>>();
            let (rows, columns) = upload_indices(handle, &Pattern::new(3, [0, 2, 3, 4], [0, 1, 1, 2])?, bases[0])?;
            let (values, blocks) = (handle.upload(&[1.0_f32, 2.0, 3.0, 0.0])?, handle.upload(&[nan::<f32>(); 8])?);
            let (block_rows, block_columns, count) =
                (handle.zeros::<i32>(3)?, handle.zeros::<i32>(2)?, handle.zeros::<i32>(1)?);
            let call = counting(&descriptors, [&rows, &columns, &block_rows, &count].map(Buffer::address));
            let fill = |csr_val, bsr_val| Csr2Bsr {
                stage: Csr2BsrStage::Fill {
                    precision: Precision::F32,
                    csr_val,
                    bsr_val,
                    bsr_col_ind: block_columns.address(),
                },
                ..call
            };

            run(call)?;
            run(fill(values.address(), blocks.address()))?;
            assert_eq!((count.download()?, block_rows.download()?), (vec![2], shifted(&[0, 1, 2])));
            assert_eq!(block_columns.download()?, shifted(&[0, 1]));
            assert_eq!(blocks.download()?, [1.0, 0.0, 2.0, 3.0, 0.0, 0.0, 0.0, 0.0]);

            let (null, unsorted) =
                (Address::NULL, Descriptor { storage_mode: StorageMode::Unsorted, ..descriptors[0] });
            assert_refused(run(Csr2Bsr { dir: Choice::Invalid(2), m: -1, ..call }), &["dir"]);
            assert_refused(run(Csr2Bsr { n: -1, block_dim: 0, ..call }), &["n is -1"]);
            assert_refused(run(Csr2Bsr { block_dim: 0, csr_descr: None, ..call }), &["block_dim"]);
            assert_refused(run(Csr2Bsr { block_dim: 0, csr_descr: None, ..fill(null, null) }), &["csr_descr"]);
            assert_refused(run(Csr2Bsr { csr_descr: Some(&unsorted), bsr_descr: None, ..call }), &["unsorted"]);
            assert_refused(run(Csr2Bsr { csr_col_ind: null, ..call }), &["csr_col_ind"]);
            assert_refused(run(fill(null, null)), &["bsr_val"]);
            assert_refused(run(fill(null, blocks.address())), &["csr_val"]);
            assert_refused(run(Csr2Bsr { n: 0, bsr_descr: None, ..call }), &["bsr_descr"]);

            run(Csr2Bsr { n: 0, csr_descr: None, csr_row_ptr: null, ..call })?;
            assert_eq!((count.download()?, block_rows.download()?), (vec![0], shifted(&[0; 3])));
            run(fill(null, null))?;
        }
        Ok(())
    });
}
