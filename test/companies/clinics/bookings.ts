// Leads, patients, appointments and visits. They are live through this morning, and appointments run ahead.
import type { Warehouse } from '../warehouse.js';
import { type Clinic, channels, consultantsOf, doctorsOn, openOn } from './catalogue.js';
import { type Chance, personName } from './chance.js';
import { dateOf, daysBefore, during, footfall, minuteNow, monthOf, stamp, today } from './days.js';

export interface Patient {
  readonly id: number;
  readonly clinic: Clinic;
  readonly dept: string;
  readonly channel: number;
  readonly filed: number;
}

interface Lead extends Omit<Patient, 'filed'> {
  readonly day: number;
  readonly stage: number;
}

interface Appointment {
  readonly id: number;
  readonly patient: Patient;
  readonly lead: number | null;
  readonly booked: number;
  readonly day: number;
  readonly minute: number;
  readonly doctor: number;
  readonly status: number;
}

export interface Visit extends Pick<Appointment, 'id' | 'patient' | 'day' | 'minute' | 'doctor'> {
  readonly appointment: number | null;
  readonly isFirst: boolean;
}

const [waiting, arrived, cancelled, missed] = [1, 2, 3, 4];
const isPast = (day: number, minute: number) => day < today || (day === today && minute < minuteNow - 30);

export function createBookings(chance: Chance) {
  const [leads, patients, appointments]: [Lead[], Patient[], Appointment[]] = [[], [], []];
  const arrivals: Omit<Visit, 'id' | 'isFirst'>[] = [];
  const someone = (day: number) => ({ clinic: chance.weighted(openOn(day)), dept: chance.odds(0.68) ? 'D' : 'E' });
  const file = (who: Omit<Patient, 'id'>) => {
    patients.push({ ...who, id: patients.length + 1 });
    return patients[patients.length - 1];
  };
  const slot = (patient: Patient, day: number) => ({
    patient,
    day,
    minute: chance.int(18, 39) * 30,
    doctor: chance.weighted(doctorsOn(patient.clinic, day).filter(({ dept }) => dept === patient.dept)).id,
  });
  const book = (patient: Patient, booked: number, lead: number | null) => {
    const place = slot(patient, dayToCome(booked, chance));
    const status = outcome(patient.clinic, place.day, place.minute, chance);
    const id = appointments.length + 1;
    appointments.push({ ...place, id, lead, booked, status });
    if (status === arrived) arrivals.push({ ...place, appointment: id });
  };

  for (let filed = -900; filed < -10; filed++) file({ ...someone(filed), channel: chance.int(1, 8), filed });
  for (let day = -10; day < 0; day++) for (const _ of chance.times(36)) book(chance.oneOf(patients), day, null);
  for (const day of daysBefore(today + 1)) {
    const pace = (footfall(day) * 0.3 + 0.7) * (day === today ? 0.2 : 1);
    const ordinary = chance.times(22 * pace).map(() => chance.weighted(channels).id);
    const viral = chance.times(monthOf(day) === '2026-01' ? 11 : 0).map(() => 3);
    for (const channel of [...ordinary, ...viral]) {
      const books = chance.odds([0.55, 0.34, 0.42, 0.4, 0.78, 0.55, 0.62][channel - 1]);
      const stage = books ? 30 : today - day < 7 ? chance.oneOf([10, 20]) : chance.oneOf([20, 40, 40, 90]);
      const who = { ...someone(day), channel };
      leads.push({ ...who, id: leads.length + 1, day, stage });
      if (books) book(file({ ...who, filed: day }), day, leads.length);
    }
    for (const _ of chance.times(31 * pace))
      book(chance.oneOf(chance.odds(0.45) ? patients.slice(-900, -200) : patients.slice(0, -200)), day, null);
    for (const _ of chance.times(2.5 * footfall(day))) {
      const place = slot(file({ ...someone(day), channel: 8, filed: day }), day);
      if (isPast(day, place.minute)) arrivals.push({ ...place, appointment: null });
      else patients.pop();
    }
  }

  const seen = new Set<Patient>();
  const visits = arrivals
    .filter(({ day }) => day >= 0)
    .sort((a, b) => a.day - b.day || a.minute - b.minute)
    .map((arrival, at): Visit => {
      const isFirst = arrival.patient.filed >= 0 && !seen.has(arrival.patient);
      seen.add(arrival.patient);
      return { ...arrival, id: at + 1, isFirst };
    });
  return { leads, patients, appointments: appointments.filter(({ day }) => day >= 0), visits };
}

function dayToCome(booked: number, chance: Chance) {
  const days = Array.from({ length: 10 }, (_, at) => ({ day: booked + at + 1, weight: footfall(booked + at + 1) }));
  return chance.weighted(days).day;
}

function outcome({ name }: Clinic, day: number, minute: number, chance: Chance) {
  const isClosed =
    (name === '深圳南山店' && during(day, '2026-08-03', '2026-08-28')) ||
    (name === '杭州西湖店' && during(day, '2026-12-07', '2026-12-13'));
  if (chance.odds(isClosed ? 0.92 : 0.08)) return cancelled;
  if (!isPast(day, minute)) return waiting;
  return chance.odds(name === '北京朝阳店' && monthOf(day) === '2026-04' ? 0.5 : 0.09) ? missed : arrived;
}

export function bookingTables(all: ReturnType<typeof createBookings>, chance: Chance): Warehouse {
  const officeMinute = (day: number) => chance.int(8 * 60, day === today ? minuteNow - 1 : 22 * 60);
  const leadMinutes = all.leads.map(({ day }) => officeMinute(day));
  return {
    crm_lead: {
      comment: '线索',
      columns: {
        id: ['integer'],
        gmt_create: ['datetime'],
        source_id: ['integer'],
        shop_id: ['integer', '意向门店'],
        intent: ['text'],
        owner_no: ['integer', '咨询师'],
        stage: ['integer', '10 待联系，20 跟进中，30 已预约，40 流失，90 无效'],
        first_reply_min: ['integer'],
        deleted: ['integer'],
      },
      key: ['id'],
      indexes: [['gmt_create']],
      rows: all.leads.map(({ id, day, channel, clinic, dept, stage }) => [
        id,
        stamp(day, leadMinutes[id - 1]),
        channel,
        clinic.id,
        dept === 'D' ? chance.oneOf(['洁牙', '洁牙', '种植牙', '矫正', '看牙']) : chance.oneOf(['近视手术', '配镜']),
        chance.oneOf(consultantsOf(clinic)).id,
        stage,
        stage === 10 ? null : chance.int(1, chance.odds(0.8) ? 20 : 240),
        Number(stage !== 30 && chance.odds(0.05)),
      ]),
    },
    his_patient: {
      columns: {
        pid: ['integer'],
        mrn: ['text', '病历号'],
        pat_name: ['text'],
        mobile: ['text'],
        sex: ['text'],
        birth_year: ['integer'],
        file_date: ['date', '建档日期'],
        file_clinic: ['integer'],
        src_channel: ['integer'],
      },
      key: ['pid'],
      rows: all.patients.map(({ id, filed, clinic, channel }) => [
        id,
        `P${200_000 + id}`,
        personName(id + 200),
        chance.mobile(),
        chance.odds(0.02) ? null : chance.odds(0.56) ? 'F' : 'M',
        chance.odds(0.6) ? chance.int(1982, 2004) : chance.int(1950, 2020),
        dateOf(filed),
        clinic.id,
        channel,
      ]),
    },
    his_appointment: {
      comment: '预约，含未来日期',
      columns: {
        appt_id: ['integer'],
        pid: ['integer'],
        clinic_id: ['integer'],
        doc_id: ['integer'],
        lead_id: ['integer'],
        created_at: ['datetime'],
        appt_time: ['datetime'],
        book_via: ['text'],
        status: ['integer', '1 待到诊，2 已到诊，3 已取消，4 爽约'],
        cancel_reason: ['text'],
      },
      key: ['appt_id'],
      indexes: [['appt_time'], ['lead_id']],
      rows: all.appointments.map(({ id, patient, doctor, lead, booked, day, minute, status }) => [
        id,
        patient.id,
        patient.clinic.id,
        doctor,
        lead,
        stamp(booked, lead ? leadMinutes[lead - 1] + 1 : officeMinute(booked)),
        stamp(day, minute),
        chance.oneOf(['小程序', '小程序', '电话', '前台']),
        status,
        status === cancelled ? chance.oneOf(['临时有事', '临时有事', '改期', '医生停诊', '价格顾虑']) : null,
      ]),
    },
    his_visit: {
      columns: {
        visit_id: ['integer'],
        appt_id: ['integer', '未预约直接到店为空'],
        patient_id: ['integer'],
        clinic_id: ['integer'],
        doctor_id: ['integer'],
        checkin_at: ['datetime'],
        visit_type: ['integer', '1 初诊，2 复诊'],
        wait_min: ['integer'],
        chair_min: ['integer', '诊疗时长'],
      },
      key: ['visit_id'],
      indexes: [['checkin_at'], ['patient_id'], ['appt_id']],
      rows: all.visits.map(({ id, appointment, patient, doctor, day, minute, isFirst }) => [
        id,
        appointment,
        patient.id,
        patient.clinic.id,
        doctor,
        stamp(day, minute + chance.int(0, 12)),
        isFirst ? 1 : 2,
        chance.int(0, 14 + patient.clinic.weight),
        chance.int(15, 90),
      ]),
    },
  };
}
