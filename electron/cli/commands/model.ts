import { type Command, Option } from 'commander';
import { wholeNumber } from '../arguments';

export default function modelCommand(program: Command): void {
  program
    .command('model')
    .description('show, set or test the model that summarizes, flushes notes and learns')
    .option('--url <url>', 'the endpoint, such as http://localhost:11434/v1')
    .addOption(
      new Option('--api <api>', 'its wire format (default: openai)').choices(['openai', 'anthropic']),
    )
    .option('--key-variable <name>', 'the environment variable that holds its key')
    .option('--name <model>', "the model's name")
    .option('--context <tokens>', "the model's context", wholeNumber)
    .option('--max-output <tokens>', 'the longest reply', wholeNumber)
    .addOption(new Option('--off', 'forget the model, and work offline').conflicts(['url', 'name', 'test']))
    .option('--test', 'send one short prompt; exits 1 if it is not answered')
    .action(async (options, command) => (await import('../model-command')).runModelCommand(command, options));
}
