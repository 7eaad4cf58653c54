//! Batches past the limits of a grid's axes, and offsets past 32 bits.

use roc_tests::*;
use rocblas_rs::{axpy, dot, nrm2, rotm, rotmg, scal};

#[test]
fn the_last_member_of_a_huge_batch_is_right() {
    on_real_devices(|handle| {
        let counts = [65_535, 65_536, 524_281, 5_000_000];
        for (count, mode) in
            counts.into_iter().flat_map(|count| [(count, CheckNumerics::OFF), (count, CheckNumerics::FAIL)])
        {
            if count > 1_000_000 && !is_real_gpu(handle) {
                continue;
            }
            let mut handle = Handle::on(handle.device())?;
            handle.set_check_numerics(mode);
            // The gap after each member keeps the batch from being taken as one vector.
            let layout = Layout::vectors(2).stride(3).count(count);
            let members: Vec<f64> =
                (1..=count).flat_map(|member| [3.0 * member as f64, 4.0 * member as f64, -1.0]).collect();
            let (mut x, mut y, last) = (handle.upload(&members)?, handle.upload(&members)?, count as f64);
            axpy(&handle, 3.0, x.view(layout)?, y.view_mut(layout)?)?;
            scal(&handle, 0.5, y.view_mut(layout)?)?;
            let rotations: Vec<_> = (1..=count).map(|member| [0.0, 0.0, member as f64, 0.0, 0.0]).collect();
            rotm(&handle, x.view_mut(layout)?, y.view_mut(layout)?, &rotations[..])?;
            assert_eq!(y.download()?[3 * count - 3..], [3.0 * last * (last + 2.0), 4.0 * last * (last + 2.0), -1.0]);

            let (mut d1, mut d2, mut param) = (handle.zeros(count)?, handle.zeros(count)?, handle.zeros(5 * count)?);
            nrm2(&handle, x.view(layout)?, &mut d1)?;
            dot(&handle, x.view(layout)?, x.view(layout)?, &mut d2)?;
            assert_eq!([d1.download()?[count - 1], d2.download()?[count - 1]], [5.0 * last, 25.0 * last * last]);

            let firsts = Layout::vectors(1).stride(3).count(count);
            d2.copy_from(&d1)?;
            y.copy_from(&x)?;
            rotmg(
                &handle,
                d1.vectors_mut(1)?,
                d2.vectors_mut(1)?,
                x.view_mut(firsts)?,
                y.view(firsts)?,
                param.vectors_mut(5)?,
            )?;
            assert_eq!((d1.download()?[count - 1], param.download()?[5 * count - 5]), (2.5 * last, 1.0));
        }
        Ok(())
    });
}

#[test]
fn offsets_pass_32_bits() {
    on_real_gpus(|handle| {
        const FAR: usize = 1 << 31;
        let (mut y, mut x) = (handle.zeros::<f32>(FAR + 1)?, handle.upload(&[1.0, 2.0, 3.0])?);
        let spread = Layout::vectors(3).increment(-(1 << 30)).count(1);
        rotm(handle, x.vector_mut(), y.view_mut(spread)?, [-1.0, 0.0, 1.0, 1.0, 0.0])?;
        let mut far_end = 0.0;
        nrm2(handle, y.view(Layout::vectors(1).offset(FAR))?, &mut far_end)?;
        assert_eq!(far_end, 1.0);

        // One vector of more than 2³¹ elements, packed and then not.
        let (one, mut sum) = (handle.upload(&[1.0])?, 0.0);
        let ones = one.view(Layout::vectors(FAR + 1).increment(0).count(1))?;
        axpy(handle, 1.0, ones, y.vector_mut())?;
        scal(handle, 2.0, y.vector_mut())?;
        dot(handle, ones, y.vector(), &mut sum)?;
        assert_eq!(sum, 2.0 * FAR as f32);
        axpy(handle, 1.0, y.view(spread)?, x.vector_mut())?;
        assert_eq!(x.download()?, [4.0, 6.0, 8.0]);
        Ok(())
    });
}
